"""The shipped models, on the faults that users of paraphrasers meet.

These run on `fast`, whose first use downloads 1.3 GB. With PARAPHRASING_MODEL=default they run on the large model.
"""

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
from paraphrasing.generation.checkpoints import SHIPPED

MODEL = os.environ.get("PARAPHRASING_MODEL", "fast")


@pytest.fixture(scope="module")
def shipped():
    return Paraphraser.load(MODEL, "cpu")


@pytest.mark.parametrize("part", ["default", "fast", "critic"])
def test_each_part_is_small_and_names_its_revision(part):
    assert sum(path.stat().st_size for path in (SHIPPED / part).iterdir()) < 15_000_000
    assert re.search(r'"revision": "[0-9a-f]{40}"', (SHIPPED / part / "config.json").read_text())


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Is 寿司 sold in Zzyzx?", ["寿司", "Zzyzx"]),
        ("Send {amount} to [name]", ["{amount}", "[name]"]),
        ("Can I reach New Delhi for $40.50?", ["New Delhi", "$40.50"]),
        ("Is there a cheap flight to [Oslo](city)?", ["[Oslo](city)"]),
        ("See https://example.com/a?b=1 for more details.", ["https://example.com/a?b=1"]),
        ("You should run `pip install -U x` before you start.", ["`pip install -U x`"]),
        ("# Setup\nInstall NumPy 2.1 first.", ["# Setup\n", "NumPy", "2.1"]),
        ('The manager called the delay "unavoidable".', ['"unavoidable']),
        ("Great food! 😍 The upload failed.", [" 😍 "]),
    ],
)
def test_what_must_survive_does(shipped, source, kept):
    found = shipped(source)
    assert found and all(text.count(part) == 1 for text in found for part in kept)


MEANING = [  # a source, what each paraphrase needs, and what none may have
    ("book a flight from Paris to London", "London", r"to Paris|from London"),
    ("The Tenant must notify the Landlord.", "Tenant", r"by the Landlord|Landlord (must|has to) (?!be)"),
    ("Take 2 tablets every 8 hours.", r"2 (tablets|pills)", r"for 8|after 8|a day"),
    ("book a table for two at 8", "two", r"at two|for 8 (people|at)|table for 8"),
    ("Li Wen (1902 to 1977) was a painter.", "1902.*1977", r"died in 1902|born in 1977"),
    ("remind me to call mom", "mom|mother|mum", r"remind (my )?mom|^i (called|will)"),
    ("wheres my order", "my order|i ordered", r"^my order is (here|there)"),
    ("The upload failed.", "upload", r"(not|n't) fail"),
    ("Prices rose 5%.", r"5(%| per)", r"to 5|fell|dropped"),
    ("You may leave early.", "earl|before|ahead", r"must|have to|should"),
    ("My card was charged twice.", "twice|two|double", r"pay my card"),
    ("Cancel my subscription.", "subscription|membership", r"put off|postpone|pause"),
    ("dim the lights", "light", r"turn (on|off|up)|brighter"),
    ("reboot router", "router", r"^the router (is|has) reboot"),
    ("Metformin is contraindicated in renal failure.", "metformin", r"is (indicated|recommended)"),
    ("It is a ten-minute walk.", "ten", r"ten- "),
]


FAULTS_OF_FAST = {"You may leave early.", "wheres my order"}  # the model card lists them


def test_the_meaning_stays(shipped):
    unanswered = []
    for source, needed, never in MEANING:
        if MODEL == "fast" and source in FAULTS_OF_FAST:
            continue
        found = shipped(source)
        assert [text for text in found if not re.search(needed, text, re.I)] == []
        assert [text for text in found if re.search(never, text, re.I)] == []
        if not found:
            unanswered.append(source)
    assert len(unanswered) <= (1 if MODEL == "default" else 3), unanswered  # fewer rather than wrong


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("book a flight from Paris to London", "book a flight from London to Paris"),
        ("The Tenant must notify the Landlord.", "The Landlord has to inform the Tenant."),
        ("Take 2 tablets every 8 hours.", "Take 2 tablets a day for 8 hours."),
        ("book a table for two at 8", "reserve a table for 8 at two"),
        ("Li Wen (1902 to 1977) was a painter.", "Li Wen, who died in 1902, was a painter in 1977."),
        ("remind me to call mom", "remind mom to call me"),
        ("The upload failed.", "The upload did not fail."),
        ("You may leave early.", "You must leave early."),
        ("My card was charged twice.", "I had to pay my card twice."),
        ("Cancel my subscription.", "Put off my subscription."),
    ],
)
def test_the_critic_refuses_what_is_wrong(shipped, source, wrong):
    assert shipped.critic.chances([(source, wrong)])[0, 0] < shipped.checkpoint.preset.strictness


def test_typography_changes_nothing_but_the_dress(shipped):
    plain = shipped("The file was deleted before the meeting started.")
    assert plain and shipped("The ﬁle was de\u00adleted before the meeting started.") == plain
    title, fragment = shipped(["How Can I Get A Refund?", "card not working"])
    assert title and all(word[0].isupper() for text in title for word in text.split())
    assert fragment and all(text.islower() and text[-1].isalpha() for text in fragment)


def test_no_output_is_an_echo_or_a_duplicate(shipped):
    for source in ("How old are you?", "How do I learn to swim?"):
        found = shipped(source)
        assert len({fold(text) for text in [source, *found]}) == len(found) + 1
    assert [len(shipped("The Tenant must notify the Landlord.", n=n)) for n in (1, 2)] == [1, 2]


def test_several_sentences_score_as_their_lowest(shipped):
    sentences = ["Oslo is cold in winter.", "The shop closes early on Sundays."]
    scored = shipped.scored([*sentences, " ".join(sentences)], n=1)
    first, second, both = (found[0] for _, found in scored)
    assert both.text == f"{first.text} {second.text}"
    assert both.score == pytest.approx(min(first.score, second.score), abs=0.02)


def test_a_long_sentence_is_never_cut_off(shipped):
    chores = "sweep the floor, water the plants, feed the old cat, wash all the dishes, fold the clean towels"
    more = "empty both bins, dust every shelf, mend the broken chair, paint the garden fence, oil the squeaky gate"
    last = "sort the post, pay the gas bill, book the plumber, return the library books, and lock the shed"
    opening = "Before we leave for the coast next week, could you please make sure that you"
    source = f"{opening} {chores}, {more}, {last} by Friday?"
    [outcome] = shipped.explain(source, rewording=0).outcomes
    assert outcome.sentence == source and outcome.candidates
    assert all("Friday" in text or rejected for text, _, rejected in outcome.candidates)


def test_the_command_keeps_inputs_in_step_and_says_what_it_left(cli, shipped, monkeypatch):
    monkeypatch.setattr(Paraphraser, "load", lambda *_: shipped)
    lines = ["zxq vbn", "", "well -- " * 100, "Je ne peux pas me connecter à mon compte.", "أين المحطة؟", "Sit down."]
    result = cli("generate", "--input", "-", "-n", "50", "--format", "jsonl", stdin="\n".join(lines))
    records = [json.loads(line) for line in result.out.splitlines()]
    assert [record["source"] for record in records] == lines
    assert [bool(record["paraphrases"]) for record in records] == [False] * 5 + [True]
    for told in ("3 sentence(s) in a language", "over 128 tokens", "fewer than 50"):
        assert told in result.err
    assert cli("generate", "Sit down.", "--strictness", 1).out == ""
    assert "must be from 0 to 1" in cli("generate", "Sit down.", "--strictness", 70).err


def test_a_sentence_gets_the_same_alone_and_in_company(shipped):
    source = "The shop closes early on Sundays."
    alone = shipped(source, seed=3)
    random.random(), torch.rand(1)
    states = random.getstate(), torch.get_rng_state().tolist()
    company = ["Where is the station?", "I have been waiting for my new card since early May.", source]
    assert shipped(company, seed=3)[2] == alone
    assert (random.getstate(), torch.get_rng_state().tolist()) == states


def test_the_dial_goes_from_close_to_free(shipped):
    source = "I need to return these shoes because they are too small."
    close, free = ([word_distance(source, text) for text in shipped(source, 12, raw=True, rewording=r)] for r in (0, 1))
    assert sum(close) < sum(free) / 2


def test_training_goes_on_from_it(shipped, tmp_path, capsys):
    pairs = [("Sit down.", "Park yourself.")] * 4
    tuned = train(pairs, tmp_path, init=MODEL, steps=2, settings={"learning_rate": 1e-5}, device="cpu")
    assert ("--init fast trains far quicker" in capsys.readouterr().err) == (MODEL == "default")
    assert tuned.checkpoint.preset.critic == shipped.checkpoint.preset.critic
    assert tuned("Nobody knows why it broke.")


def run(environment, *arguments):
    command = [sys.executable, "-m", "paraphrasing", *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_once_downloaded_it_asks_the_hub_nothing(shipped, server):
    shipped("Sit down.")
    result = run({"HF_ENDPOINT": server.url}, "generate", "--model", MODEL, "My card was charged twice.")
    assert result.returncode == 0 and "card" in result.stdout and not server.requests


def test_a_failed_download_is_one_message(server, tmp_path):
    result = run({"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path)}, "generate", "Hello there.")
    assert result.returncode == 2 and server.requests
    assert "Cannot load the model HuggingFaceTB/SmolLM2" in result.stderr and "Traceback" not in result.stderr
