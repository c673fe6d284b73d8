"""Folders that earlier releases wrote, from the built-in samples. Never make them again: they must keep opening."""

import json
import shutil
from pathlib import Path

import pytest

from paraphrasing import Mined, Paraphraser, lookup, train
from paraphrasing.generation.checkpoints import FORMAT_VERSION, weights
from paraphrasing.mining.result import FORMAT_VERSION as MINED_VERSION
from paraphrasing.training.curves import read_log
from paraphrasing.training.loop import Trainer

RELEASED = Path(__file__).with_name("released")


def test_checkpoints_of_formats_1_and_2_open_and_train_on(tmp_path):
    later = Paraphraser.load(RELEASED / "checkpoint-2", "cpu")
    assert "oslo" in later.checkpoint.lexicon.names and later("How can I grow rice?")[0].endswith("grow rice?")
    old = Paraphraser.load(RELEASED / "checkpoint-1", "cpu")
    assert (old.checkpoint.language, old.checkpoint.preset.guards) == ("en", ("rare_words", "numbers", "repeats"))
    assert old("How can I grow rice?")[0].endswith("grow rice?")
    new = train("sample", tmp_path, init=RELEASED / "checkpoint-1", steps=1)
    assert weights(new.checkpoint.model).keys() == weights(old.checkpoint.model).keys()


@pytest.mark.parametrize("version", range(1, MINED_VERSION + 1))
def test_a_mined_folder_of_each_format_opens(version):
    question = "ماذا حدث?" if version == 1 else "ماذا حدث؟"
    mined = Mined(RELEASED / f"mined-{version}")
    assert lookup(mined, "ماذا حدث؟")[0].phrase == question
    assert len(mined) == len(list(mined)) == mined.report["sets"] > 0 and len(mined.pairs("ar"))
    assert lookup(mined, "good night")[0].paraphrases[0]["text"] == "Sleep well"
    assert mined.thesaurus.entry("Good night", "en")["target"][0] == "تصبح على خير"


def test_a_mined_folder_of_format_4_keeps_its_pivots_and_is_a_model():
    [match] = lookup(RELEASED / "mined-4", "take a seat")
    assert match.paraphrases == [{"text": "Sit down", "count": 3, "pivots": ["Assis"]}]
    assert Paraphraser.load(RELEASED / "mined-4")("Good night.", n=1) == ["Sleep well."]


def test_an_english_checkpoint_of_format_2_gets_a_critic_for_its_word_lists():
    old = Paraphraser.load(RELEASED / "checkpoint-2-english", "cpu")
    preset = old.checkpoint.preset
    assert preset.critic == "english"
    assert preset.guards == (
        *("sentences", "markup", "numbers", "repeats", "names", "unknown_words", "mood"),
        *("quotes", "language", "case", "rare_words", "unseen_words"),
    )
    [(_, found)] = old.scored(["How can I grow rice?"])
    assert found and all(text.endswith("grow rice?") and 0.5 < score <= 1 for text, score in found)


def test_a_finished_run_of_format_3_opens_and_is_extended(tmp_path):
    preset = Paraphraser.load(RELEASED / "run-3-finished", "cpu").checkpoint.preset
    assert (preset.ramp, preset.beta, preset.averaging) == (0, 1, 0)
    run = shutil.copytree(RELEASED / "run-3-finished", tmp_path / "run")
    train("sample", run, dev=False, steps=50, resume=True)
    assert read_log(run)["step"][-1] == 50


def test_an_unfinished_run_of_format_3_resumes(capsys, tmp_path):
    run = shutil.copytree(RELEASED / "run-3-unfinished", tmp_path / "run")
    train("sample", run, dev=False, resume=True)
    assert "Resuming from step 20" in capsys.readouterr().err
    assert read_log(run)["step"][-1] == 40


def test_an_unfinished_run_of_format_2_resumes(capsys, tmp_path):
    run = shutil.copytree(RELEASED / "run-2-unfinished", tmp_path / "run")
    train("sample", run, dev=False, resume=True)
    assert "Resuming from step 200" in capsys.readouterr().err
    assert json.loads((run / "config.json").read_bytes())["format_version"] == FORMAT_VERSION
    assert json.loads((run / "log.jsonl").read_text().splitlines()[-1])["step"] == 400
    assert Paraphraser.load(run).checkpoint.preset.critic == "english"


def test_a_run_that_began_from_the_old_default_resumes_on_its_own_backbone(tmp_path, monkeypatch):
    """Such a run is too large to keep as a fixture, so one is given an old record."""
    pairs = [("Sit down.", "Take a seat.")] * 4
    options = {"dev": False, "steps": 3, "batch_size": 2, "device": "cpu"}
    launch = Trainer.launch

    def launch_once(trainer, *batch):
        if trainer.steps:
            raise KeyboardInterrupt
        launch(trainer, *batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "launch", launch_once)
        train(pairs, tmp_path, init="fast", **options)
    recorded = json.loads((tmp_path / "run.json").read_bytes())["options"]
    recorded["init"] = "default"
    preset = recorded["preset values"]
    del preset["critic"], preset["sizes"]["revision"]
    preset["ranker"] = "meaning"
    (tmp_path / "run.json").write_text(json.dumps({"finished": False, "options": recorded}))

    resumed = train(pairs, tmp_path, init="default", **options).checkpoint.preset
    assert (resumed.sizes["backbone"], resumed.critic) == ("facebook/bart-base", "english")
