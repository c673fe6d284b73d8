website:
  sidebar:
    contents:
      - index.ipynb
      - section: Tutorials
        contents: tutorials/*.ipynb
      - section: Reference
        contents:
          - commands.ipynb
          - python.ipynb
          - formats.ipynb
          - limits.ipynb
          - results.ipynb
          - model_card.ipynb
          - deviations.ipynb
          - data.ipynb
          - citing.ipynb
      - section: Generation
        contents: generation/*.ipynb
      - section: Evaluation
        contents: evaluation/*.ipynb
      - section: Mining
        contents: mining/*.ipynb
      - section: Common parts
        contents: common/*.ipynb
      - section: Interfaces
        contents:
          - api/*.ipynb
          - cli/*.ipynb
      - section: Recipes
        contents: recipes/*.ipynb
      - section: Benchmarks
        contents: benchmarks/*.ipynb
