website:
  sidebar:
    contents:
      - index.ipynb
      - map.ipynb
      - section: Tutorials
        contents: tutorials/*.ipynb
      - section: "The first paper: generation"
        contents: generation/*.ipynb
      - section: Pretrained backbones
        contents: backbones/*.ipynb
      - section: Training
        contents: training/*.ipynb
      - section: Evaluation
        contents: evaluation/*.ipynb
      - section: "The second paper: mining"
        contents: mining/*.ipynb
      - section: Rewriting
        contents: rewriting/*.ipynb
      - section: The verbs
        contents: api/*.ipynb
      - section: Recipes
        contents: recipes/*.ipynb
      - section: The command line
        contents: cli/*.ipynb
      - section: Common parts
        contents: common/*.ipynb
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
      - section: Benchmarks
        contents: benchmarks/*.ipynb
