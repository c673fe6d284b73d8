"""Every command that reads a file gives the same for it however a person or a spreadsheet saved it."""

import csv
import io
from pathlib import Path

import pytest

from paraphrasing import read_pairs
from paraphrasing.common.sample import sample_corpus
from paraphrasing.common.workbooks import write_workbook

PAIRS = [("source", "target"), *read_pairs("sample")["source", "target"].rows()[::150], ('Say "hi", then', "Wave; go")]
SHEET = [("set", "lang", "text", "synonymous"), (0, "en", "Yes, sir", 1), (0, "en", "No", 0), (0, "ar", "نعم", 1)]
COMMANDS = {
    "split in.csv --out out --test 2": PAIRS,
    "train in.csv --dev in.csv --out out --steps 1 --set hidden=8": PAIRS,
    "evaluate in.csv --outputs outputs.txt --train in.csv --format json": PAIRS,
    "blind in.csv --outputs outputs.txt --out out": PAIRS,
    "augment in.csv --column source --model {model} --out out/more.csv": PAIRS,
    "mine in.csv --langs en ar --out out": [("en", "ar"), *sample_corpus()],
    "lookup {mined} yes --block in.csv": [("en", "ar"), ("Yeah", "نعم"), ("Yeah", "أجل")],
    "export {mined} --block in.csv --out out/sets.csv": [("en", "ar"), ("Yeah", "نعم"), ("Yeah", "أجل")],
    "quality in.csv": SHEET,
}


def saved(rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def ways(rows):
    header, *body = rows
    untidy = [("My data", "", ""), (), (*header, ""), *((*row, "") for row in body), ("", "", ""), ()]
    yield saved(untidy, "utf-8-sig", delimiter=";", lineterminator="\r\n"), []
    yield saved([header, (), *body], quoting=csv.QUOTE_ALL).rstrip(), []
    yield saved(rows, lineterminator="\r"), []
    write_workbook(header, body, book := io.BytesIO())
    yield book.getvalue(), []
    yield saved(rows, "utf-16", delimiter="\t"), ["--encoding", "utf-16"]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_tables(cli, model, mined, tmp_path_factory, monkeypatch, command):
    def result(content, options):
        monkeypatch.chdir(tmp_path_factory.mktemp("work"))
        Path("in.csv").write_bytes(content)
        Path("outputs.txt").write_text("How can I nap?\n" * (len(PAIRS) - 1), options[-1] if options else "utf-8")
        ran = cli(*(word.format(model=model, mined=mined) for word in command.split()), *options)
        assert ran.status == 0, ran.err
        return ran.out, {path: path.read_bytes() for path in Path().glob("out/*") if path.name != "log.jsonl"}

    clean = result(saved(COMMANDS[command]), [])
    assert any(clean)
    for content, options in ways(COMMANDS[command]):
        assert result(content, options) == clean


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("pairs.csv", saved(PAIRS, "utf-16"), "--encoding"),
        ("pairs.xls", b"\xd0\xcf\x11\xe0", "Save the table as .xlsx or CSV"),
        ("pairs.xlsx", b"PK\x03\x04", "damaged"),
    ],
    ids=["utf-16", "old workbook", "cut workbook"],
)
def test_what_cannot_be_read_is_named(cli, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    result = cli("split", tmp_path / name, "--out", tmp_path / "out")
    assert result.status == 2 and name in result.err and message in result.err


def test_texts_from_a_windows_editor(cli, model):
    texts = "How do I grow rice?\nHow do I call Zürich?"
    clean, windows = (
        cli("generate", "--model", model, "--input", "-", stdin=text)
        for text in (texts, "\ufeff" + texts.replace("\n", "\r\n") + "\r\n")
    )
    assert clean == windows and clean.out.count("Zürich") > 1
