# Both editions have these pages; linmod/language/zh/site.toml has the captions.
format: jb-book
root: chapters/en/welcome
defaults:
  titlesonly: false
parts:
  - caption: Before you begin
    chapters:
      - file: chapters/en/notation
      - file: chapters/en/playground
  - caption: Part I. Learning a linear classifier
    numbered: 2
    chapters:
      - file: chapters/en/01-linear-models
      - file: chapters/en/02-error-bounds
      - file: chapters/en/03-regression-for-classification
      - file: chapters/en/04-sgd
      - file: chapters/en/05-one-vs-all
      - file: chapters/en/06-one-vs-one
  - caption: Part II. Discriminant functions
    numbered: 2
    chapters:
      - file: chapters/en/07-discriminant-geometry
      - file: chapters/en/08-least-squares
      - file: chapters/en/09-fisher
      - file: chapters/en/10-generative-and-discriminative
  - caption: Part III. Practice
    numbered: 2
    chapters:
      - file: chapters/en/11-choosing-a-classifier
      - file: chapters/en/12-reading-a-model
      - file: chapters/en/own-data
  - caption: Part IV. Going further
    numbered: 2
    chapters:
      - file: chapters/en/13-margins
  - caption: Reference
    chapters:
      - file: chapters/en/summary
      - file: chapters/en/glossary
      - file: chapters/en/teachers
      - file: chapters/en/bibliography
      - file: chapters/en/api
