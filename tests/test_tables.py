"""No table loses, shifts or changes a row in silence."""

import csv
import gzip
import io
import json
import os
import threading
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from paraphrasing import InputError, Paraphraser, Reading, augment, read_pairs
from paraphrasing.common.pairs import read_items
from paraphrasing.common.tables import read_table
from paraphrasing.common.writing import write_table
from paraphrasing.mining.corpora import read_corpus

PAIRS = [("How do I nap?", "How can I nap?"), ("Is it far?", "Is it a long way?")]


class Again(Paraphraser):
    """Paraphrases a text by adding a word, and counts its calls."""

    def __init__(self, during=lambda: None):
        self.calls, self.during = 0, during

    def __call__(self, texts, n, **_):
        self.calls += 1
        self.during()
        return [[f"{text} again"] if text else [] for text in texts]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def delimited(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def cells(name):
    with open(name, encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t" if name.endswith("tsv") else ","))


def records(name):
    return [json.loads(line) for line in Path(name).read_bytes().splitlines()]


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


def pairs(table, **reading):
    return read_pairs(table, Reading(**reading)).select("source", "target").rows()


awkward = st.sampled_from([" 5", "'007", "12345678901234567890", '[1, "a", true]', "=1+1", "text", "NaN", "#line", ""])
cell = awkward | st.text('ab ,;|"\r\né', max_size=5)
name = st.sampled_from(["", "note", "note", "two\nlines", "1", "2", "#line", "a, b", "id ", 'the "x"'])
scalar = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | cell
value = st.recursive(scalar, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(cell, inner, max_size=2))
with_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@st.composite
def tables(draw):
    header = draw(st.lists(name, max_size=3))
    at = draw(st.integers(0, len(header)))
    rows = draw(st.lists(st.lists(cell, min_size=len(header), max_size=len(header)), min_size=1, max_size=5))
    return [
        [*header[:at], "text", *header[at:], "last"],
        *([*row[:at], f"Go {i}{draw(cell)}", *row[at:], draw(cell)] for i, row in enumerate(rows)),
    ]


@with_fixtures
@given(tables(), st.sampled_from(",;\t"), st.sampled_from(["out.csv", "out.tsv", "out.xlsx"]))
def test_original_cells_read_back_equal(table, separator, out):
    augment(saved("in.csv", delimited(table, separator)), out=out, model=Again(), overwrite=True)
    if out == "out.xlsx":
        header, *rows = (
            [openpyxl.utils.escape.unescape(str(value or "")) for value in row]
            for row in openpyxl.load_workbook(out).active.values
        )
    else:
        header, *rows = cells(out)
    assert [header[:-2], *(row[:-2] for row in rows if row[-1] in ("false", ""))] == table


@with_fixtures
@given(st.lists(st.dictionaries(st.sampled_from(["id", "", "tags"]), value), min_size=1, max_size=4))
def test_original_records_read_back_equal(others):
    table = [record | {"text": f"Go {i}"} for i, record in enumerate(others)]
    for out in ("out.jsonl", "out.csv", "out.parquet", "out.xlsx"):
        augment(saved("in.json", jsonl(table)), out=out, model=Again(), overwrite=True)
        assert read_table(out)["text"].to_list()[::2] == [record["text"] for record in table]
    written = records("out.jsonl")[::2]
    assert jsonl(dict(list(record.items())[:-2]) for record in written) == jsonl(table)


@with_fixtures
@given(tables(), st.sampled_from(["csv", "tsv", "jsonl", "parquet", "xlsx", "csv.gz"]))
def test_a_pipe_gives_what_the_file_gives(monkeypatch, table, suffix):
    frame = read_table(saved("in.csv", delimited(table)), [["text"]]).select("text", "last")
    write_table(frame, f"table.{suffix}", overwrite=True)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(Path(f"table.{suffix}").read_bytes())))
    piped = read_table("-", [["text"]])
    assert piped.equals(read_table(f"table.{suffix}", [["text"]])) and len(piped) == len(frame)


def test_a_pipe_of_several_blocks_is_read_whole(cli):
    content = delimited([("source", "target"), *((f"Go {i} " + "far " * 250, f"Leave {i}") for i in range(10_000))])
    result = cli("split", "-", "--out", "out", "--dev", 0, "--test", 0, stdin=content)
    assert "used 'source', 'target'; read 10,000 rows, kept 10,000, dropped 0" in result.err
    assert len(records("out/train.jsonl")) == 10_000


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe():
    os.mkfifo("pipe")
    content = gzip.compress(delimited([("source", "target"), *PAIRS]).encode())
    threading.Thread(target=saved, args=("pipe", content), daemon=True).start()
    assert pairs("pipe") == PAIRS


def test_augment_reads_a_pipe(cli, model):
    result = cli("augment", "-", "--out", "out.csv", "--model", model, stdin="id,text\n7,How do I grow rice?\n")
    assert cells("out.csv")[1] == ["7", "How do I grow rice?", "1", "false"]
    assert "Standard input: used 'text'; read 1 row," in result.err


@pytest.mark.parametrize("first", [PAIRS, [("go", "leave")]])
def test_names_below_the_first_row_are_data(first):
    rows = [*first, ("input", "output"), ("Sit down.", "Take a seat.")]
    assert pairs(saved("in.tsv", delimited(rows, "\t"))) == rows


def test_a_cell_that_reads_text_is_no_header():
    saved("in.csv", "body,kind\nCall me later.,voice\nWrite to me.,text\nSit down.,voice\n")
    with pytest.raises(InputError, match="has no column 'text'. Its columns are: body, kind"):
        augment("in.csv", model=Again())
    assert len(augment("in.csv", "body", model=Again())) == 6


@pytest.mark.parametrize("header", ["id,text", "n,What went wrong?", ",wording"])
def test_a_column_by_number_leaves_the_header(header):
    saved("in.csv", f"{header}\n1,It is very slow.\n2,It will not start.\n")
    try:
        augment("in.csv", "2", "out.csv", model=Again())
    except InputError as error:
        assert "pass --header 1" in str(error) and "?" in header
        augment("in.csv", "2", "out.csv", model=Again(), reading=Reading(header=1))
    assert cells("out.csv")[0] == [*header.split(","), "source_row", "augmented"] and len(cells("out.csv")) == 5


def test_a_column_by_number_without_a_header(cli, model):
    assert len(augment(saved("in.csv", "1,It is slow.\n2,It hangs.\n"), "2", model=Again())) == 4
    command = ["augment", saved("in.csv", "nap,rest\ngo,move\n"), "--column", 1, "--out", "out.csv", "--model", model]
    assert "cannot tell whether 'nap', 'rest' is a header or data" in cli(*command).err
    assert "read 2 rows" in cli(*command, "--header", "none").err


@pytest.mark.parametrize("content", ['text\n"One,\ntwo"\nThree\n', "Notes\n\ntext\nOne, two\nThree\n"])
def test_a_single_column(content):
    texts = read_table(saved("in.csv", content), [["text"]])["text"]
    assert [" ".join(text.split()) for text in texts] == ["One, two", "Three"]


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_second_run_with_the_same_out_is_refused(overwrite):
    def second_run():
        with pytest.raises(InputError, match="Another run is writing to out.csv"):
            augment(saved("other.csv", "text\nStay\n"), out="out.csv", model=Again(), overwrite=overwrite)

    augment(saved("in.csv", "text\nGo\n"), out="out.csv", model=Again(second_run))
    assert [row[0] for row in cells("out.csv")] == ["text", "Go", "Go again"]
    assert sorted(os.listdir()) == ["in.csv", "other.csv", "out.csv"]


def test_a_list_goes_into_a_csv_as_json():
    table = [{"text": "Go", "tags": ["a", "b"], "id": 10**20}, {"text": "Stay", "tags": [1, "a", True], "id": -1}]
    augment(saved("in.jsonl", jsonl(table)), out="out.csv", model=Again())
    assert [row[1:3] for row in cells("out.csv")[1::2]] == [['["a", "b"]', str(10**20)], ['[1, "a", true]', "-1"]]


@pytest.mark.parametrize(
    ("table", "out", "message"),
    [
        ("bytes.parquet", "out.csv", "cannot hold the bytes in the column 'scan'"),
        ("bytes.parquet", "out.jsonl", "cannot hold the bytes"),
        ("half.jsonl", "out.jsonl", "half.jsonl, line 2: .* lone surrogate"),
        ("twice.csv", "out.parquet", "two columns called 'note'"),
    ],
)
def test_what_cannot_be_written_is_refused_before_any_work(table, out, message):
    pl.DataFrame({"text": ["Go"], "scan": [b"\xff"]}).write_parquet("bytes.parquet")
    saved("half.jsonl", jsonl([{"text": "Go"}, {"text": "Stay", "note": "\ud83d"}]))
    saved("twice.csv", "text,note,note\nGo,a,b\n")
    with pytest.raises(InputError, match=message):
        augment(table, out=out, model=(model := Again()))
    assert model.calls == 0 and len(os.listdir()) == 3


def test_parquet_keeps_its_schema_and_metadata():
    columns = {"text": pa.array(["Go"]), "label": pa.array([1], pa.int8()), "scan": [b"\xff"]}
    table = pa.table(columns, metadata={"huggingface": '{"info": {"features": {"label": {"names": ["no", "yes"]}}}}'})
    pq.write_table(table, "in.parquet")
    augment("in.parquet", out="out.parquet", model=Again())
    grown = pq.read_table("out.parquet")
    assert grown.select(list(columns)).slice(0, 1).equals(table) and grown.schema.metadata == table.schema.metadata
    assert grown["text"].to_pylist() == ["Go", "Go again"]


def test_a_workbook_keeps_each_cell_in_its_type():
    rows = [("text", "id", "id"), ("Go", 7, datetime(2020, 1, 2)), ("Stay", "007", True)]
    workbook("in.xlsx", Notes=[["Read me"]], Tickets=[["March"], [], *rows])
    augment("in.xlsx", out="out.xlsx", model=Again())
    assert [row[:3] for row in openpyxl.load_workbook("out.xlsx").active.values if row[4] is not True] == rows


def test_two_worksheets_that_fit_need_a_choice():
    workbook("in.xlsx", May=[("source", "target"), PAIRS[0]], June=[("source", "target"), PAIRS[1]])
    with pytest.raises(InputError, match="'May', 'June'. Choose one with --worksheet"):
        pairs("in.xlsx")
    assert pairs("in.xlsx", worksheet="June") == PAIRS[1:]


def test_nan_is_missing_and_unused_fields_hold_anything():
    table = [
        {"source": "Go", "target": "Leave", "extra": {"a": 1}},
        {"source": "Stay", "target": float("nan"), "extra": [1, "a"]},
        {"source": "Sit", "target": ["Rest", float("nan")], "extra": 10**30},
    ]
    for data in (table, pd.DataFrame(table), saved("in.jsonl", jsonl(table)), saved("in.json", jsonl(table))):
        assert pairs(data) == [("Go", "Leave"), ("Sit", "Rest")]
    augment("in.jsonl", "source", "out.jsonl", model=Again())
    assert "NaN" not in Path("out.jsonl").read_text()


def test_nan_in_a_series_keeps_its_place(model):
    found = Paraphraser.load(model)(pd.Series(["How do I grow rice?", float("nan")]), n=1)
    assert len(found[0]) == 1 and found[1] == []


@pytest.mark.parametrize(
    "content",
    [
        "source,references\nRice?,\"['Boil rice?', 'Cook rice?']\"\n",
        "source,reference,reference2\nRice?,Boil rice?,Cook rice?\n",
        "source,Reference 1,Reference 2,Reference 3\nRice?,Boil rice?,Cook rice?,\n",
    ],
)
def test_every_reference_is_used(content):
    assert read_items(saved("in.csv", content))["references"].to_list() == [["Boil rice?", "Cook rice?"]]


@pytest.mark.parametrize("label", ["labels", "duplicate", "Is Duplicate", "paraphrase", "same"])
def test_pairs_marked_0_are_left_out_and_counted(capsys, label):
    assert pairs(saved("in.csv", f"source,target,{label}\nGo,Leave,1\nGo,Stay,0\n")) == [("Go", "Leave")]
    assert (
        "read 2 rows, kept 1, dropped 1: 1 marked as not paraphrases (the first is line 3)" in capsys.readouterr().err
    )


def test_split_accounts_for_every_held_out_pair(cli):
    rows = [(f"Topic {topic} way {i}.", f"Topic {topic} way {i + 1}.") for topic in range(30) for i in range(4)]
    result = cli("split", saved("in.csv", delimited(rows)), "--out", "out", "--dev", 2, "--test", 3)
    assert "Held out 20 of 120 pairs: kept 5 as references, dropped 15" in result.err
    assert len(records("out/train.jsonl")) == 100


def sides(name, content):
    return pl.concat(read_corpus(saved(name, content), ["en", "fr"])).rows()


@pytest.mark.parametrize(
    "content",
    [
        "fr_FR,en_US\nOui,Yes\n",
        "key,en-US,fr-FR\nyes,Yes,Oui\n",
        "Strings\n\nid;French;text_en\n1;Oui;Yes\n",
        '{"id": 1, "translation": {"fr": "Oui", "en": "Yes"}}\n',
    ],
)
def test_columns_are_matched_by_language(content):
    assert sides("in.txt", content) == [("Yes", "Oui")]


@pytest.mark.parametrize(
    "content",
    ["de,es\nJa,Sí\n", "left,right\nYes.,Oui.\n", "key,a,b\nyes,Yes,Oui\n", "7,Yes.,Oui.\n", "en_US,en_GB,fr\na,b,c\n"],
)
def test_columns_that_do_not_tell_their_language_get_a_message(content):
    with pytest.raises(InputError, match="cannot tell which columns hold en and fr.*--columns"):
        sides("in.csv", content)


def test_a_first_row_that_is_taken_for_data_is_named(capsys):
    assert len(sides("in.csv", "Column A,Column B\nOui,Yes\n")) == 2
    assert "no header, so 'Column A', 'Column B' is data" in capsys.readouterr().err


@pytest.mark.parametrize("table", ["text\nGo\n", "id,text\n1,Go\n", "id\ttext\n1\tGo\n"])
def test_a_table_in_a_code_fence_ends_with_it(table):
    saved("in.csv", f"Here it is:\n\n```csv\n{table}```\n\nYes, that is all, I think.\n")
    assert augment("in.csv", model=Again())["text"].to_list() == ["Go", "Go again"]


def test_a_fence_that_nothing_opened_is_a_row():
    assert read_table(saved("in.csv", "text\n```\nGo\n"), [["text"]])["text"].to_list() == ["```", "Go"]


def test_data_in_memory_is_noted_only_for_what_it_loses(capsys):
    pairs(PAIRS)
    pairs(pl.DataFrame(PAIRS, schema=["source", "target"], orient="row"))
    assert capsys.readouterr().err == ""
    pairs([*PAIRS, ("Go", "")])
    counts = "read 3 rows, kept 2, dropped 1: 1 with an empty side (the first is row 3)"
    assert capsys.readouterr().err == f"The data: {counts}.\n"


def test_columns_by_number_never_take_a_header_for_a_pair():
    saved("in.csv", "formal,casual\nMay I come in?,Can I come in?\nHello,Hi\n")
    with pytest.raises(InputError, match="pass --header 1"):
        pairs("in.csv", columns=("2", "1"))
    assert pairs("in.csv", columns=("2", "1"), header=1) == [("Can I come in?", "May I come in?"), ("Hi", "Hello")]


@pytest.mark.parametrize("out", ["out.csv", "out.jsonl", "out.xlsx.gz", "out.parquet"])
def test_every_parquet_type_but_bytes_goes_into_every_format(out):
    others = {
        "map": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
        "zoned": [datetime(2020, 1, 2, tzinfo=UTC)],
        "wait": [timedelta(1)],
        "price": [Decimal("1.50")],
        "scores": [[1.0, float("nan")]],
        "missing": [float("nan")],
    }
    pq.write_table(pa.table({"text": pa.array(["Go"]).dictionary_encode(), **others}), "in.parquet")
    augment("in.parquet", out=out, model=Again())
    grown = read_table(out, [["text"]])
    assert grown["text"].to_list() == ["Go", "Go again"] and grown.columns[2:-2] == list(others)
    assert grown["missing"].cast(str).fill_null("").to_list() == ["", ""]
