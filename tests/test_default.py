"""The model that ships, on the faults that users of other paraphrasers report. Its first run downloads two models."""

import json
import os
import random
import re
import subprocess
import sys

import pytest
import torch

from paraphrasing import Paraphraser, train
from paraphrasing.common.text import fold
from paraphrasing.evaluation.metrics import word_distance
from paraphrasing.generation.checkpoints import DEFAULT


@pytest.fixture(scope="module")
def default():
    return Paraphraser.load(device="cpu")


def test_the_trained_parts_are_small():
    assert sum(path.stat().st_size for path in DEFAULT.iterdir()) < 15_000_000


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Is 寿司 sold in Zzyzx?", ["寿司", "Zzyzx", "?"]),
        ("Send {amount} to [name]", ["{amount}", "[name]"]),
        ("Can I reach New Delhi for $40.50?", ["New Delhi", "$40.50"]),
        ("Is there a cheap flight to [Oslo](city)?", ["[Oslo](city)"]),
        ("See https://example.com/a?b=1 for more details.", ["https://example.com/a?b=1"]),
        ("You should run `pip install -U x` before you start.", ["`pip install -U x`"]),
        ("# Setup\nInstall NumPy 2.1 first.", ["# Setup\n", "NumPy", "2.1"]),
    ],
)
def test_what_must_survive_does(default, source, kept):
    found = default(source)
    assert found and all(text.count(part) == 1 for text in found for part in kept)


def test_no_output_is_an_echo_or_a_duplicate(default):
    for source in ("How old are you?", "How do I learn to swim?"):
        found = default(source)
        assert len({fold(text) for text in [source, *found]}) == len(found) + 1
    assert len(found) > 1 and len(default(source, n=1)) == 1 and len(default(source, n=2)) == 2


def test_statements_denials_and_fragments_stay_what_they_are(default):
    denial, fragment, two = default(["I didn't order this item.", "card not working", "Oslo is cold. It lies north."])
    assert denial and all(re.search(r"n't|\bnot\b|never", text) and text.endswith(".") for text in denial)
    assert fragment and all(text.islower() and "card" in text and text[-1].isalpha() for text in fragment)
    assert two and all(text.count(".") == 2 and "Oslo" in text and "north" in text for text in two)


def test_a_long_sentence_is_never_cut_off(default):
    chores = "sweep the floor, water the plants, feed the old cat, wash all the dishes, fold the clean towels"
    more = "empty both bins, dust every shelf, mend the broken chair, paint the garden fence, oil the squeaky gate"
    last = "sort the post, pay the gas bill, book the plumber, return the library books, and lock the shed"
    opening = "Before we leave for the coast next week, could you please make sure that you"
    source = f"{opening} {chores}, {more}, {last} by Friday?"
    assert all("Friday" in text and "plumber" in text for text in default(source))


def test_the_command_keeps_inputs_in_step_and_says_what_it_left(cli):
    lines = ["zxq vbn", "", "well -- " * 100, "Je ne peux pas me connecter à mon compte.", "أين المحطة؟", "Sit down."]
    result = cli("generate", "--input", "-", "-n", "50", "--format", "jsonl", stdin="\n".join(lines))
    records = [json.loads(line) for line in result.out.splitlines()]
    assert [record["source"] for record in records] == lines
    assert [bool(record["paraphrases"]) for record in records] == [False] * 5 + [True]
    assert (
        "3 sentence(s) in a language" in result.err
        and "over 128 tokens" in result.err
        and "fewer than 50" in result.err
    )


def test_a_sentence_gets_the_same_alone_and_in_company(default):
    source = "The shop closes early on Sundays."
    alone = default(source, seed=3)
    random.random(), torch.rand(1)
    states = random.getstate(), torch.get_rng_state().tolist()
    assert default(["Where is the nearest station?", source], seed=3)[1] == alone
    assert (random.getstate(), torch.get_rng_state().tolist()) == states


def test_the_dial_goes_from_close_to_free(default):
    source = "I need to return these shoes because they are too small."
    close, free = ([word_distance(source, text) for text in default(source, 12, raw=True, rewording=r)] for r in (0, 1))
    assert sum(close) < sum(free) / 2


def test_training_goes_on_from_it(tmp_path):
    pairs = [("Sit down.", "Park yourself.")] * 4
    tuned = train(pairs, tmp_path, init="default", steps=2, settings={"learning_rate": 1e-5}, device="cpu")
    assert tuned.checkpoint.preset.ranker == "meaning" and tuned("Nobody knows why it broke.")


def test_the_pretrained_preset_trains_on_a_named_backbone(cli, tmp_path):
    backbone = [
        "--preset",
        "pretrained",
        "--set",
        "backbone=facebook/bart-base",
        "--set",
        "rank=2",
        "--set",
        "reverse=false",
    ]
    (pairs := tmp_path / "pairs.tsv").write_text("source\ttarget\nShut the door.\tClose the door.\n")
    assert (
        cli("train", pairs, "--out", tmp_path / "run", *backbone, "--steps", 25, "--set", "learning_rate=0.003").status
        == 0
    )
    assert (tmp_path / "run" / "model.safetensors").stat().st_size < 4_000_000
    assert "Close the door." in Paraphraser.load(tmp_path / "run")("Shut the door.", draws=8)


def run(environment, script):
    return subprocess.run([sys.executable, *script], env=os.environ | environment, capture_output=True, text=True)


def test_once_downloaded_it_asks_the_hub_nothing(default, server):
    default("Sit down.")
    result = run({"HF_ENDPOINT": server.url}, ["-m", "paraphrasing", "generate", "My card was charged twice."])
    assert result.returncode == 0 and "twice" in result.stdout and not server.requests


def test_a_failed_download_is_one_message(server, tmp_path):
    result = run(
        {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path)}, ["-m", "paraphrasing", "generate", "Hello."]
    )
    assert result.returncode == 2 and server.requests
    assert "Cannot load the model facebook/bart-base" in result.stderr and "Traceback" not in result.stderr
