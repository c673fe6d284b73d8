website:
  sidebar:
    contents:
      - index.ipynb
      - 50_cli.ipynb
      - 51_api.ipynb
      - deviations.ipynb
      - limits.ipynb
      - results.ipynb
      - section: benchmarks
        contents:
          - benchmarks/mining_quality.ipynb
          - benchmarks/mining_scale.ipynb
          - benchmarks/training_speed.ipynb
      - section: common
        contents:
          - common/40_errors.ipynb
          - common/41_files.ipynb
          - common/41a_folders.ipynb
          - common/42_layouts.ipynb
          - common/43_tables.ipynb
          - common/43a_writing.ipynb
          - common/44_progress.ipynb
          - common/45_text.ipynb
          - common/46_downloads.ipynb
          - common/47_pairs.ipynb
          - common/48_splits.ipynb
          - common/49_sample.ipynb
      - section: evaluation
        contents:
          - evaluation/20_metrics.ipynb
          - evaluation/20a_meteor.ipynb
          - evaluation/21_evaluate.ipynb
          - evaluation/22_judge.ipynb
          - evaluation/23_significance.ipynb
          - evaluation/24_protocol.ipynb
          - evaluation/25_leakage.ipynb
          - evaluation/26_ratings.ipynb
      - section: generation
        contents:
          - generation/01_objective.ipynb
          - generation/02_encoders.ipynb
          - generation/03_decoder.ipynb
          - generation/04_model.ipynb
          - generation/04a_baselines.ipynb
          - generation/05_compact.ipynb
          - generation/06_tokenizers.ipynb
          - generation/07_presets.ipynb
          - generation/08_batches.ipynb
          - generation/09_checkpoints.ipynb
          - generation/10_loop.ipynb
          - generation/11_runs.ipynb
          - generation/12_search.ipynb
          - generation/13_sampling.ipynb
          - generation/14_guards.ipynb
          - generation/15_ranking.ipynb
          - generation/16_paraphraser.ipynb
          - generation/17_training.ipynb
          - generation/18_curves.ipynb
          - generation/19_transformer.ipynb
      - section: mining
        contents:
          - mining/30_corpora.ipynb
          - mining/30a_tmx.ipynb
          - mining/30b_languages.ipynb
          - mining/31_cleaning.ipynb
          - mining/32_segmentation.ipynb
          - mining/33_spelling.ipynb
          - mining/33a_arabic.ipynb
          - mining/34_thesaurus.ipynb
          - mining/34a_passes.ipynb
          - mining/35_closure.ipynb
          - mining/35a_evidence.ipynb
          - mining/36_coherent.ipynb
          - mining/37_sets.ipynb
          - mining/37a_result.ipynb
          - mining/38_mine.ipynb
          - mining/38a_lookup.ipynb
          - mining/38b_plots.ipynb
          - mining/39_quality.ipynb
