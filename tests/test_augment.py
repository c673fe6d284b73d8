import csv
import json
from datetime import date

import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from paraphrasing import Paraphraser, augment
from paraphrasing.common.sentences import split_sentences
from paraphrasing.common.text import fold
from paraphrasing.rewriting import augmenting
from paraphrasing.rewriting.markup import mask

RICE, PIANO = "How do I grow rice?", "How do I paint a piano?"


class Numbering(Paraphraser):
    """Paraphrases any text as `a0`, `a1` and so on, from its first letter, so that rows collide often."""

    def __init__(self):
        pass

    def __call__(self, texts, n, **_):
        return [[f"{text[0]}{k}" for k in range(n)] if text else [] for text in texts]


rows = st.lists(st.tuples(st.sampled_from(["", "a", "A1", "b", "b0", "c", "d"]), st.sampled_from("xyz")), min_size=1)


@given(rows, st.sampled_from([None, "largest", 4]))
def test_originals_come_once_and_new_rows_are_new(rows, fill):
    table = pl.DataFrame(rows, schema=["text", "label"], orient="row")
    grown = augment(table, label="label", fill=fill, model=Numbering())
    originals, new = grown.filter(~pl.col("augmented")), grown.filter("augmented")
    assert originals["text", "label"].equals(table) and originals["source_row"].to_list() == list(
        range(1, len(rows) + 1)
    )
    assert new["label"].equals(table["label"].gather(new["source_row"] - 1))
    assert len(set(map(fold, new["text"])) - set(map(fold, table["text"]))) == len(new)
    if fill:
        size = table["label"].value_counts()["count"].max() if fill == "largest" else fill
        assert all(len(grown.filter(label=label)) <= size for label in new["label"])


@given(st.text(st.sampled_from('aB .?!"\n\r\t#-1`。\xa0')))
def test_sentences_and_layout_make_up_the_text(text):
    parts = split_sentences(text)
    assert "".join(parts) == text and len(parts) % 2 and all(part.strip() for part in parts[1::2])


@given(st.lists(st.sampled_from(["go", "{a}", "[b]", "[Oslo](city)", "Oslo", "X1", "x2", "`c d`", "a_b", "www.e.org"])))
def test_masking_is_undone(parts):
    masked = mask(" ".join(parts))
    assert masked.restored(masked.text) == " ".join(parts)


def test_cells_of_a_csv_come_through_as_they_are(cli, model, tmp_path):
    table = [["id", "Text", "note"], ["007", RICE, "-5"], ["n/a", "", 'a "b",\nc'], ["1.50", PIANO, "+44 20"]]
    with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([["Tickets"], [], *table])
    result = cli(
        "augment", tmp_path / "in.csv", "--column", "text", "--out", tmp_path / "out.csv", "--model", model, "-n", 1
    )
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        header, *written = csv.reader(file)
    assert (result.status, header) == (0, [*table[0], "source_row", "augmented"])
    assert [row[:3] for row in written if row[4] == "false"] == table[1:]
    assert [(row[0], row[2], row[3]) for row in written if row[4] == "true"] == [
        ("007", "-5", "1"),
        ("1.50", "+44 20", "3"),
    ]


def test_jsonl_records_keep_their_own_keys_and_types(model, tmp_path):
    records = [{"text": RICE, "id": 2**70, "tags": {"a": [1]}}, {"id": "x"}, {"id": 1.5, "text": PIANO}]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n\n" for record in records))
    augment(tmp_path / "in.jsonl", out=tmp_path / "out.jsonl", model=model, n=1)
    written = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [record.pop("source_row") for record in written] == [1, 1, 2, 3, 3]
    assert [record for record in written if not record.pop("augmented")] == records and written[1]["id"] == 2**70


def test_parquet_keeps_its_types_and_its_formulas_stay_text(model, tmp_path):
    table = pl.DataFrame(
        {"text": [RICE], "day": [date(2020, 1, 2)], "small": pl.Series([-1], dtype=pl.Int8), "cell": ["=1+1"]}
    )
    table.write_parquet(tmp_path / "in.parquet")
    for name in ("out.parquet", "out.csv"):
        augment(tmp_path / "in.parquet", out=tmp_path / name, model=model, n=1)
    assert pl.read_parquet(tmp_path / "out.parquet")[:1, :4].equals(table)
    assert f"{RICE},2020-01-02,-1,'=1+1,1,false" in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out in.csv --overwrite", "is being read"),
        ("--out old.csv", "--overwrite"),
        ("--out new.doc", "Choose from: .csv"),
        ("--out new.csv --column body", "has no column 'body'"),
        ("--out new.csv --label kind", "has no column 'kind'"),
        ("--out new.csv --fill 5", "--fill needs --label"),
        ("--out new.csv --label topic --fill lots", "--fill takes"),
        ("--out new.csv --rewording 2", "from 0 to 1"),
    ],
)
def test_a_refusal_changes_nothing(cli, model, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    files = {"in.csv": f"text,topic\n{RICE},farm\n", "old.csv": "kept"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = cli("augment", "in.csv", "--model", model, *options.split())
    assert result.status == 2 and message in result.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


class Agreeing:
    """A critic with a fixed score for each candidate."""

    def __init__(self, scores):
        self.scores = scores

    def chances(self, pairs):
        return torch.tensor([[self.scores[text], 0, 0, 0] for _, text in pairs])


def proposing(scores):
    model = Paraphraser(lambda texts: [list(scores) for _ in texts], "cpu")
    model.critic = Agreeing(scores)
    return model


def test_a_small_table_gets_new_words_and_a_large_one_the_surest(monkeypatch):
    surest, newest = "Tomorrow, please fly me to Rome.", "Get me a plane to Rome tomorrow."
    model = proposing({surest: 0.99, newest: 0.8})
    table = pl.DataFrame({"text": ["Please fly me to Rome tomorrow."]})
    assert augment(table, n=1, model=model)["text"][1] == newest
    monkeypatch.setattr(augmenting, "SMALL_TABLE", 0)
    assert augment(table, n=1, model=model)["text"][1] == surest


def test_a_table_with_spans_has_a_higher_bar_unless_one_is_given():
    model = proposing({"Tomorrow, please fly me to Rome.": 0.95, "Get me a plane to Rome tomorrow.": 0.8})
    table = pl.DataFrame({"text": ["Please fly me to [Rome](city) tomorrow."]})
    assert augment(table, model=model)["text"][1:].to_list() == ["Tomorrow, please fly me to [Rome](city)."]
    assert len(augment(table, model=model, strictness=0.7)) == 3
