# The English edition. book/site derives the Chinese one from this file.
title: Linear Models for Classification
project: linmod

repository:
  url: "" # every page links to this address, if there is one

html:
  baseurl: "" # where the site is published; assignments link to it

execute:
  execute_notebooks: "off" # notebooks store their outputs; nbval checks them

parse:
  myst_enable_extensions: [dollarmath, linkify]

latex:
  use_jupyterbook_latex: false

sphinx:
  local_extensions:
    book.site: .
  config:
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_comments
      - sphinx_external_toc
      - sphinx.ext.autodoc
      - sphinx.ext.githubpages # writes .nojekyll
      - sphinx.ext.napoleon
      - book.site
    html_theme: linmod
    html_theme_options: {}
    html_permalinks_icon: "#"
    html_secnumber_suffix: " "
    html_use_index: false
    html_domain_indices: false
    myst_dmath_double_inline: true
    myst_linkify_fuzzy_links: false
    nb_ipywidgets_js: {}
    nb_merge_streams: true
    autodoc_default_options:
      members: true
      # scikit-learn's own methods, which its manual documents
      exclude-members: >-
        score, fit_transform, get_feature_names_out, get_params, set_params,
        set_output, get_metadata_routing, set_fit_request, set_score_request,
        set_partial_fit_request
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    default_role: py:obj
    add_module_names: false
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_rtype: false
    toc_object_entries: false
