import itertools
import json
import os
import shutil
import subprocess
import sys

import polars as pl
import pytest

from paraphrasing import InputError, Paraphraser, read_pairs, train
from paraphrasing.common.pairs import read_items
from paraphrasing.training import distributed
from paraphrasing.training.batches import Batches
from paraphrasing.training.convergence import dev_terms
from paraphrasing.training.curves import read_log
from paraphrasing.training.runs import Run

TINY = {"steps": 24, "batch_size": 64, "evaluations": 3, "settings": {"embedding": 8, "hidden": 16}, "device": "cpu"}

# Dies without any clean-up while it writes the resume file after its first checkpoint, leaving half a file.
KILLED = """
import json, os, pathlib, sys
from paraphrasing import train
write = pathlib.Path.write_bytes
def write_half(path, data):
    if "resume" in path.name and path.with_name("config.json").exists():
        write(path, data[: len(data) // 2])
        os._exit(9)
    return write(path, data)
pathlib.Path.write_bytes = write_half
train("sample", sys.argv[1], **json.loads(sys.argv[2]))
"""


def result(folder):
    return (folder / "model.safetensors").read_bytes(), read_log(folder).drop("seconds").rows()


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    train("sample", folder, **TINY)
    return result(folder)


def interrupt(monkeypatch, folder, write, **options):
    """Trains until just before the given write reaches the disk."""
    left = iter(range(write))

    def fsync(_):
        if next(left, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fsync", fsync)
        train("sample", folder, **TINY | options)


def test_a_process_killed_while_it_saves_resumes(unbroken, tmp_path, cli):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, json.dumps(TINY)]).returncode == 9
    Paraphraser.load(tmp_path)
    resumed = cli("train", "sample", "--out", tmp_path, "--resume", "--device", "cpu")
    assert "Resuming from step" in resumed.err
    assert result(tmp_path) == unbroken
    assert not list(tmp_path.glob("*resume*"))


@pytest.mark.parametrize("write", [0, 1, 2, 4, 6, 7, 8, 10, 13])
def test_the_same_command_resumes_from_any_write(unbroken, tmp_path, monkeypatch, write):
    interrupt(monkeypatch, tmp_path, write)
    train("sample", tmp_path, **TINY)
    assert result(tmp_path) == unbroken


def test_a_run_is_not_resumed_with_other_data_or_options(tmp_path, monkeypatch):
    interrupt(monkeypatch, tmp_path, 9)
    with pytest.raises(InputError, match="other seed"):
        train("sample", tmp_path, seed=1, resume=True)
    with pytest.raises(InputError, match="other data"):
        train([("Go", "Leave")], tmp_path, **TINY)


def test_a_diverging_run_keeps_its_good_checkpoint(tmp_path, monkeypatch):
    terms, good = distributed.elbo_terms, []

    def poisoned(*arguments):
        found = terms(*arguments)
        if not good and (tmp_path / "config.json").exists():
            good.append((tmp_path / "model.safetensors").read_bytes())
        return found._replace(nll=found.nll * float("nan")) if good else found

    monkeypatch.setattr(distributed, "elbo_terms", poisoned)
    with pytest.raises(InputError, match="no longer finite"):
        train("sample", tmp_path, **TINY | {"steps": 40, "evaluations": 8})
    assert [(tmp_path / "model.safetensors").read_bytes()] == good


def test_a_budget_in_minutes_or_epochs_ends(tmp_path):
    train("sample", tmp_path / "timed", **TINY | {"steps": None, "minutes": 0.01})
    assert read_log(tmp_path / "timed")["seconds"][-1] >= 0.6
    train([("a", "b"), ("c", "d")], tmp_path / "epochs", **TINY | {"steps": None, "epochs": 3, "batch_size": 2})
    assert read_log(tmp_path / "epochs")["step"][-1] == 6


def test_two_runs_cannot_share_a_folder(tmp_path):
    with Run(tmp_path).claimed({}, overwrite=False), pytest.raises(InputError, match="Another run"):
        train("sample", tmp_path, overwrite=True, **TINY)


def test_overwrite_leaves_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    train("sample", tmp_path, overwrite=True, **TINY)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_finished_run_is_extended_by_a_larger_budget(tmp_path, cli):
    train("sample", tmp_path, **TINY)
    before = read_log(tmp_path)
    with pytest.raises(InputError, match="has taken 24 steps.*larger budget"):
        train("sample", tmp_path, steps=20, resume=True)
    assert Run(tmp_path).record()["finished"]

    assert "Going on from step 24" in cli("train", "sample", "--out", tmp_path, "--resume", "--steps", 60).err
    after = read_log(tmp_path)
    assert after.head(len(before)).rows() == before.rows()
    assert after["step"][-1] == 60 and after["nll"].tail(5).mean() < before["nll"].tail(5).mean()
    assert "already finished" in cli("train", "sample", "--out", tmp_path, "--resume").err


@pytest.mark.parametrize("write", [0, 1, 3, 6])
def test_an_extension_resumes_from_any_write(tmp_path, monkeypatch, write):
    broken, whole = tmp_path / "broken", tmp_path / "whole"
    train("sample", whole, **TINY)
    shutil.copytree(whole, broken)
    train("sample", whole, steps=40, resume=True)
    interrupt(monkeypatch, broken, write, steps=40, resume=True)
    train("sample", broken, **TINY | {"steps": 40, "resume": True})
    assert result(broken) == result(whole)


def test_a_budget_of_another_kind_replaces_the_old_one(tmp_path):
    train("sample", tmp_path, **TINY | {"steps": 3})
    train("sample", tmp_path, epochs=1, resume=True)
    assert read_log(tmp_path)["step"][-1] > 3


def test_going_on_under_another_score_keeps_the_better_weights(tmp_path, monkeypatch):
    train("sample", tmp_path, **TINY)
    before = (tmp_path / "model.safetensors").read_bytes()
    rising = itertools.count(1.0)
    monkeypatch.setattr("paraphrasing.training.runs.dev_terms", lambda *_: (next(rising), 0.0))
    train("sample", tmp_path, patience=1, steps=30, resume=True)
    assert read_log(tmp_path)["dev_loss"].drop_nulls().to_list() == [1, 2]
    assert (tmp_path / "model.safetensors").read_bytes() == before


def test_patience_ends_a_run_that_overfits_and_keeps_its_best_weights(tmp_path):
    pairs = read_pairs("sample")
    settings = {"embedding": 16, "hidden": 32, "learning_rate": 0.03, "anneal": 0.02}
    options = {"dev": pairs.tail(30), "settings": settings, "batch_size": 8, "device": "cpu"}
    kept = train(pairs.head(16), tmp_path, patience=1, **options).checkpoint
    losses = read_log(tmp_path)["dev_loss"]
    assert 2 <= len(losses) < 10 and losses[-1] > losses.min()
    items = read_items(pairs.tail(30)).select("source", target=pl.col("references").list.first())
    assert sum(dev_terms(kept.model, Batches(items, kept.tokenizer, 8))) == pytest.approx(losses.min())


def test_patience_needs_a_dev_set(tmp_path):
    with pytest.raises(InputError, match="needs a dev set"):
        train("sample", tmp_path / "run", dev=False, patience=1)
    assert not (tmp_path / "run").exists()
