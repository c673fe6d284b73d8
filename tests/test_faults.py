"""Hostile files and a failing machine: one message, no traceback, and nothing lost."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from paraphrasing import Mined, mine, read_pairs
from paraphrasing.common.sample import sample_corpus

PROGRAM = [sys.executable, "-B", "-m", "paraphrasing"]
MINE = "--langs en ar --out out"
posix = pytest.mark.skipif(os.name != "posix", reason="makes its fault with signals or resource limits")


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and ".shards" not in path.parts}


def without_logs(files):
    logs = ("run.json", "log.jsonl", ".journal-earlier.csv")
    return {path: data for path, data in files.items() if path.name not in logs}


def write_corpus(rows):
    Path("corpus.tsv").write_bytes(("en\tar\n" + "".join(f"{a}\t{b}\n" for a, b in rows)).encode())


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch, model, mined):
    """The current folder has a model, a mined folder, and a file of each kind."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    shutil.copytree(model, "model")
    shutil.copytree(mined, "mined")
    write_corpus(sample_corpus())
    read_pairs("sample").head(400).write_ndjson("train.jsonl")
    Path("outputs.txt").write_bytes(b"How can I nap?\n" * 400)
    Path("earlier.csv").write_bytes(b"an earlier result\n")


@pytest.fixture
def refuses(cli):
    def run(command, message):
        before, result = everything(), cli(*command.split())
        assert (result.status, result.out) == (2, "") and message in result.err.splitlines()[-1]
        assert everything() == before and not Path("out").exists()

    return run


@pytest.mark.parametrize("entities", ["laughs", "file", "server"])
def test_tmx_entities_are_refused_unread(refuses, server, entities):
    declared = {
        "laughs": '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9)),
        "file": f'<!ENTITY e9 SYSTEM "{Path("earlier.csv").absolute().as_uri()}">',
        "server": f'<!ENTITY % e9 SYSTEM "{server.url}/e.dtd"> %e9;',
    }[entities]
    unit = '<tu><tuv xml:lang="en"><seg>&e9;</seg></tuv><tuv xml:lang="ar"><seg>لا</seg></tuv></tu>'
    Path("memory.tmx").write_bytes(f"<!DOCTYPE tmx [{declared}]><tmx><body>{unit}</body></tmx>".encode())
    refuses(f"mine memory.tmx {MINE}", "memory.tmx, line 1: it declares an XML entity")
    assert server.requests == []


def test_the_dtd_that_a_tmx_names_is_not_fetched(server):
    unit = '<tu><tuv xml:lang="en"><seg>No</seg></tuv><tuv xml:lang="ar"><seg>لا</seg></tuv></tu>'
    Path("memory.tmx").write_bytes(f'<!DOCTYPE tmx SYSTEM "{server.url}/tmx14.dtd"><tmx>{unit}</tmx>'.encode())
    assert mine("memory.tmx", ["en", "ar"], "out").report["kept"] == 1 and server.requests == []


def test_a_zip_is_never_extracted(cli, tmp_path):
    with zipfile.ZipFile("corpus.zip", "w") as archive:
        for name, text in {"../a.en": "No\n", "../a.ar": "لا\n", "../escaped": "x", "__MACOSX/._a.en": "x"}.items():
            archive.writestr(name, text)
    assert cli(*f"mine corpus.zip {MINE}".split()).status == 0 and Mined("out").report["kept"] == 1
    assert [path.name for path in tmp_path.iterdir()] == ["work"] and not list(tmp_path.rglob("escaped"))


def test_archives_that_grow_too_much_are_refused(refuses):
    with zipfile.ZipFile("corpus.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("a.en", "a.ar"):
            archive.writestr(name, b"\n" * 50_000_000)
    refuses(f"mine corpus.zip {MINE}", "unpacks to over 100 times its size")
    for name in ("pairs.parquet.gz", "pairs.json.gz", "memory.tmx.gz"):
        Path(name).write_bytes(gzip.compress(b" " * 60_000_000))
        refuses(f"mine {name} {MINE}", f"{name} unpacks to over 100 times its size")


def test_limits(refuses):
    Path("long.txt").write_bytes(b"Fine.\n" + b"a" * 1_000_001)
    Path("deep.jsonl").write_bytes(b"[" * 100_000)
    refuses("generate --model model --input long.txt", "line 2: over 1,000,000 characters")
    refuses("split deep.jsonl --out out", "line 1: its JSON is nested too deeply")
    refuses("generate --model model -n 251 Hello", "-n must be from 1 to 250")
    refuses("generate --model model --draws 1001 Hello", "--draws must be from 1 to 1,000")
    refuses("augment train.jsonl --column source --out x.csv --model model --beam 101", "--beam must be from 1 to 100")


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json", "lexicon.json"])
@pytest.mark.parametrize("damage", ["half", "empty", "other"])
def test_a_damaged_checkpoint(refuses, name, damage):
    whole = Path("model", name).read_bytes()
    Path("model", name).write_bytes({"half": whole[: len(whole) // 2], "empty": b"", "other": b"[1]"}[damage])
    refuses("generate --model model Hello", "model is a damaged checkpoint")


def test_a_newer_checkpoint(refuses):
    Path("model/config.json").write_bytes(b'{"format_version": 99}')
    refuses("train sample --init model --out out", "Upgrade paraphrasing")


@pytest.mark.parametrize("name", ["report.json", "links.parquet"])
def test_a_damaged_mined_folder(refuses, name):
    Path("mined", name).write_bytes(Path("mined", name).read_bytes()[:100])
    refuses("lookup mined yes", "is damaged")


@pytest.mark.parametrize(
    "command",
    [
        "augment train.jsonl --column source --model model --out ./model/../train.jsonl",
        "split train.jsonl --out .",
        "blind train.jsonl --outputs rater-1.csv --out .",
        "export mined --out mined/links.parquet",
        "export mined --block corpus.tsv --out corpus.tsv",
        "sheet mined --out mined/paraphrases.jsonl",
        "mine mined/thesaurus.parquet --langs en ar --out mined",
        "train log.jsonl --out .",
    ],
)
def test_no_command_replaces_its_own_input(refuses, command):
    shutil.copy("outputs.txt", "rater-1.csv")
    shutil.copy("train.jsonl", "log.jsonl")
    refuses(f"{command} --overwrite", "is being read")


@posix
@pytest.mark.parametrize(
    "command",
    [
        "augment train.jsonl --column source --model model --out earlier.csv",
        "split sample --out .",
        "blind train.jsonl --outputs outputs.txt --out sheets",
        "export mined --out earlier.csv",
        "export mined --out earlier.parquet",
        "mine corpus.tsv --langs en ar --out mined",
        "train sample --steps 2 --set hidden=8 --out model",
    ],
)
def test_a_full_disk(cli, command):
    import resource

    assert cli("blind", "train.jsonl", "--outputs", "outputs.txt", "--out", "sheets", "--seed", 1).status == 0
    before = everything()
    result = subprocess.run(
        [*PROGRAM, *command.split(), "--overwrite"],
        capture_output=True,
        encoding="utf-8",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
    )
    assert result.returncode == 2 and "Traceback" not in result.stderr, result.stderr
    assert result.stderr.endswith("File too large. Check the path, its permissions and the free space.\n")
    assert without_logs(everything()) == without_logs(before)


@posix
@pytest.mark.parametrize("command", ["lookup mined yes", "generate --model model --input outputs.txt"])
def test_a_closed_pipe_ends_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*PROGRAM, *command.split()], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.returncode == 1 and b"Error" not in result.stderr and b"Exception" not in result.stderr


@posix
@pytest.mark.parametrize(
    ("command", "under_way"),
    [
        ("train sample --steps 9999 --set hidden=8 --out out", "out/resume.safetensors"),
        ("mine corpus.tsv --langs en ar --out mined --overwrite", "mined/.shards/*.raw"),
        ("augment train.jsonl --column source -n 99 --model model --out earlier.csv --overwrite", ".partial-*"),
    ],
)
def test_ctrl_c(command, under_way):
    write_corpus(sample_corpus() * 2000)
    before = everything()
    process = subprocess.Popen(
        [*PROGRAM, *command.split()],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not any(Path().glob(under_way)):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate()[1] and process.returncode == 130
    to_resume_from = ("out", ".journal-earlier.csv")
    assert {path: data for path, data in everything().items() if path.parts[0] not in to_resume_from} == before


def test_a_ctrl_c_that_lands_in_a_finaliser_is_not_lost():
    script = """
import time, paraphrasing.cli as cli
class Unlucky:
    def __del__(self):
        raise KeyboardInterrupt
def work():
    Unlucky()
    for _ in range(500):
        time.sleep(0.01)
cli.app = work
cli.main()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")
