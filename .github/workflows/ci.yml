name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
          post-cleanup: none
      - run: bash .ci/run
  library:
    name: library, ${{ matrix.versions }} versions
    runs-on: ubuntu-latest
    container: python:${{ matrix.python }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # Two tests compare with what scikit-learn did otherwise in 1.6.
          - versions: lowest
            python: "3.11"
            select: not weights_as_in_scikit_learn and not but_for_the_divisor
          - versions: pinned
            python: "3.15"
    steps:
      - uses: actions/checkout@v7
      # Matplotlib 3.10.0 calls what a later pyparsing warns of.
      - if: matrix.versions == 'lowest'
        run: |
          pip install uv
          echo 'pyparsing<3.3' > older.txt
          uv pip compile --resolution lowest-direct -c older.txt \
            pyproject.toml > constraints.txt
      - run: apt-get update -qq && apt-get install -y -qq locales
      - run: python install.py
      # The README's figure is that of the pinned matplotlib.
      - run: >-
          .venv/bin/pytest -n 2 linmod tests --ignore tests/book
          --ignore tests/browser --ignore tests/site --ignore tests/teaching
          --ignore tests/test_readme.py -k "${{ matrix.select }}"
        env:
          OMP_NUM_THREADS: "1"
  wheels:
    name: the pins install without a compiler
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v7
      - run: |
          pip install uv
          for platform in x86_64-pc-windows-msvc x86_64-apple-darwin \
            aarch64-apple-darwin x86_64-unknown-linux-gnu \
            aarch64-unknown-linux-gnu
          do
            for python in 3.11 3.12 3.13 3.14; do
              echo "$platform $python"
              uv pip compile -q --only-binary :all: -c constraints.txt \
                --python-platform "$platform" --python-version "$python" \
                --extra book --extra test --extra teach pyproject.toml \
                > /dev/null
            done
          done
