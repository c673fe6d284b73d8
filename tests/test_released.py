"""Folders that earlier releases wrote, from the built-in samples. Never make them again: they must keep opening."""

from pathlib import Path

import pytest

from paraphrasing import Mined, Paraphraser, lookup, train
from paraphrasing.generation.checkpoints import weights

RELEASED = Path(__file__).with_name("released")


def test_checkpoints_of_formats_1_and_2_open_and_train_on(tmp_path):
    later = Paraphraser.load(RELEASED / "checkpoint-2", "cpu")
    assert "oslo" in later.checkpoint.lexicon.names and later("How can I grow rice?")[0].endswith("grow rice?")
    old = Paraphraser.load(RELEASED / "checkpoint-1", "cpu")
    assert (old.checkpoint.language, old.checkpoint.preset.guards) == ("en", ("rare_words", "numbers", "repeats"))
    assert old("How can I grow rice?")[0].endswith("grow rice?")
    new = train("sample", tmp_path, init=RELEASED / "checkpoint-1", steps=1)
    assert weights(new.checkpoint.model).keys() == weights(old.checkpoint.model).keys()


@pytest.mark.parametrize(("version", "question"), [(1, "ماذا حدث?"), (2, "ماذا حدث؟"), (3, "ماذا حدث؟")])
def test_a_mined_folder_of_each_format_opens(version, question):
    mined = Mined(RELEASED / f"mined-{version}")
    assert lookup(mined, "ماذا حدث؟")[0].phrase == question
    assert len(mined) == len(list(mined)) == mined.report["sets"] > 0 and len(mined.pairs("ar"))
    assert lookup(mined, "good night")[0].paraphrases[0]["text"] == "Sleep well"
    assert mined.thesaurus.entry("Good night", "en")["target"][0] == "تصبح على خير"
