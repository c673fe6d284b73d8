name: Slow cells
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  slow:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        # Those whose slow cells need no public data set.
        notebook:
          - evaluation/410_meteor
          - evaluation/435_java_meteor
          - evaluation/450_protocol
          - evaluation/465_judge
          - rewriting/656_prompting
          - rewriting/672_verdicts
          - rewriting/673_checking
          - cli/857_checking
          - tutorials/8_documents
          - tutorials/9_any_proposer
          - api/730_mining
          - python
          - benchmarks/mining_scale
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install --yes wordnet-base default-jre-headless
      - run: pip install torch==2.13.0 -e ".[dev,meteor]"
      - name: Install OpusFilter, the benchmark's peer, apart from the package
        if: matrix.notebook == 'benchmarks/mining_scale'
        run: |
          python -m venv "$RUNNER_TEMP/peer"
          "$RUNNER_TEMP/peer/bin/pip" install opusfilter==3.3.1
          echo "OPUSFILTER=$RUNNER_TEMP/peer/bin/opusfilter" >> "$GITHUB_ENV"
      - run: nbdev-test nbs/${{ matrix.notebook }}.ipynb --flags slow --n-workers 0
  default-model:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install torch==2.13.0 -e ".[dev]"
      - run: nbdev-test nbs/tutorials/1_paraphrase.ipynb --flags slow --n-workers 0
      - run: nbdev-test nbs/tutorials/7_annotated_data.ipynb --flags slow --n-workers 0
      - run: pytest -n0 tests/test_default.py
        env:
          PARAPHRASING_MODEL: default
