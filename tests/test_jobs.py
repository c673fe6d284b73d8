"""A stopped job goes on with the result of an unbroken run, and never with stale work."""

import json
import shutil
import subprocess
import sys

import pytest

from paraphrasing.common.journal import journal_path, long_job
from paraphrasing.rewriting import jobs
from paraphrasing.rewriting.paraphraser import Paraphraser

TEXTS = [f"How do I cook {food}?" for food in ("rice", "leeks", "mushrooms", "", "green beans", "rice", "spinach")]


@pytest.fixture
def job(cli, model, tmp_path, monkeypatch):
    """Runs `generate --out` in steps of two, with a Ctrl-C at step `stop`. `.asked` lists the steps computed."""
    (tmp_path / "in.txt").write_text("\n".join(TEXTS))
    monkeypatch.setattr(jobs, "step_size", lambda _: 2)
    results = Paraphraser.results

    def run(*options, stop=None, out="out.jsonl", model=model):
        asked = []

        def spy(self, texts, *args, **options):
            if texts and len(asked) == stop:
                raise KeyboardInterrupt
            asked.extend([texts] if texts else [])
            return results(self, texts, *args, **options)

        monkeypatch.setattr(Paraphraser, "results", spy)
        where = ["--out", tmp_path / out] if out else []
        result = cli("generate", "--input", tmp_path / "in.txt", "--model", model, "--draws", 6, *where, *options)
        result.asked = asked
        return result

    return run


def test_a_job_stopped_twice_gives_what_an_unbroken_one_prints(job, tmp_path):
    unbroken = job("--format", "jsonl", out=None)
    assert any(json.loads(line)["paraphrases"] for line in unbroken.out.splitlines())
    runs = [job(stop=1), job(stop=2)]
    assert not (tmp_path / "out.jsonl").exists()
    runs.append(job())
    assert [run.status for run in runs] == [130, 130, 0]
    assert [step for run in runs for step in run.asked] == unbroken.asked
    assert (tmp_path / "out.jsonl").read_text() == unbroken.out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.txt", "out.jsonl"]


def test_other_options_model_or_input_are_refused_and_the_work_is_kept(job, model, tmp_path):
    job(stop=2)
    kept = journal_path(tmp_path / "out.jsonl").read_bytes()
    moved = shutil.copytree(model, tmp_path / "moved")
    assert job(stop=0, model=moved).status == 130
    config = json.loads((moved / "config.json").read_text())
    config["preset"]["max_tokens"] += 1
    (moved / "config.json").write_text(json.dumps(config))
    refused = {"seed": job("--seed", 1), "n": job("-n", 2), "keep": job("--keep", "rice"), "model": job(model=moved)}
    (tmp_path / "in.txt").write_text("\n".join(TEXTS).replace("mushrooms", "peas"))
    refused["input"] = job()
    for cause, result in refused.items():
        assert (result.status, result.asked) == (2, [])
        assert f"unfinished run with other {cause}." in result.err
    assert journal_path(tmp_path / "out.jsonl").read_bytes() == kept
    assert len(job("--overwrite").asked) == 3
    assert "peas" in (tmp_path / "out.jsonl").read_text()


def test_overwrite_resumes_the_same_job_and_restarts_another(job, tmp_path):
    (tmp_path / "out.jsonl").write_text("old")
    assert "exists" in job().err
    job("--overwrite", stop=3)
    assert (tmp_path / "out.jsonl").read_text() == "old"
    assert len(job("--overwrite").asked) == 1
    job("--overwrite", stop=3)
    assert len(job("--overwrite", "--seed", 1).asked) == 4


def test_a_journal_of_another_format_is_left_alone(job, tmp_path):
    journal_path(tmp_path / "out.jsonl").write_text('{"format_version": 99}\n{"step": 1}\n')
    assert "other journal format" in job().err


def test_a_second_run_is_refused(job, tmp_path):
    with long_job(tmp_path / "out.jsonl"):
        assert "Another run is writing" in job().err


@pytest.mark.parametrize("options", [["-n", 0], ["--temperature", 0]])
def test_a_refused_command_leaves_nothing_behind(job, tmp_path, options):
    assert job(*options, out="new/out.jsonl").status == 2
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]


def test_out_is_neither_the_input_nor_a_table(job):
    assert "is being read" in job("--overwrite", out="in.txt").err
    assert "use augment" in job(out="out.csv").err


KILLED = """
import os, pathlib, sys
from paraphrasing.common.journal import long_job
with long_job(pathlib.Path(sys.argv[1])) as job:
    job.begin({}, 2, None)
    list(job.map(lambda step: os.kill(os.getpid(), 9) if 4 in step else step, range(6)))
"""


def test_a_killed_process_leaves_its_steps_and_no_lock(tmp_path, capsys):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "out"]).returncode != 0
    with long_job(tmp_path / "out") as job:
        job.begin({}, 2, 6)
        assert list(job.map(lambda step: [-item for item in step], range(6))) == [0, 1, 2, 3, -4, -5]
    assert "Resuming after 4 of 6 texts." in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_reasons_explanations_and_closing_notes_survive_a_stop(job, tmp_path):
    (tmp_path / "in.txt").write_text("\n".join([*TEXTS[:2], "rice " * 500, "", *TEXTS[2:], "leeks " * 500]))
    unbroken = job("--format", "jsonl", "--explain", out=None)
    job("--explain", stop=3)
    assert "other explain" in job().err
    resumed = job("--explain")
    assert (tmp_path / "out.jsonl").read_text() == unbroken.out
    assert resumed.err.splitlines()[-2:] == unbroken.err.splitlines()[-2:]
    assert "2 sentence(s) of over" in resumed.err and "input 3" in resumed.err
    records = [json.loads(line) for line in unbroken.out.splitlines()]
    assert [records[row].get("reason") for row in (0, 2, 3)] == [None, "too long", "empty"]
    candidates = records[0]["sentences"][0]["candidates"]
    chosen = [candidate["text"] for candidate in candidates if candidate["rejected"] is None]
    assert chosen == [paraphrase["text"] for paraphrase in records[0]["paraphrases"]]
    assert len(chosen) > 1


def test_augment_tells_once_of_what_it_left_alone(cli, model, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "step_size", lambda _: 2)
    (tmp_path / "in.csv").write_text("\n".join(["text", *TEXTS[:2], "rice " * 500, TEXTS[2], "leeks " * 500]))
    result = cli("augment", tmp_path / "in.csv", "--out", tmp_path / "out.csv", "--model", model, "--draws", 2)
    [told] = [line for line in result.err.splitlines() if line.startswith("Did not")]
    assert "2 sentence(s)" in told and "input 3" in told
