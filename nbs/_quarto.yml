project:
  type: website

format:
  html:
    theme: [cosmo, styles.scss]
    tbl-colwidths: false
    grid:
      body-width: 1100px
      margin-width: 180px
      sidebar-width: 230px
      gutter-width: 1em
    toc: true
    html-math-method: mathml
    format-links: false

website:
  page-navigation: true
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 1

metadata-files: [nbdev.yml, sidebar.yml]
