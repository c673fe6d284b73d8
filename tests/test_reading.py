import csv
import gzip
import io
import json

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphrasing import read_pairs, split_pairs
from paraphrasing.common.tables import LINE, read_table
from paraphrasing.common.text import fold
from paraphrasing.generation.tokenizers import train_subwords

PAIRS = [("007", "n/a"), ('Say "no", twice', "Refuse; refuse"), ("NULL", "أين؟")]
cells = st.text('ab ,;"\t\né', max_size=6).filter(lambda cell: not {"\t", "\n"} <= set(cell)).map("x{}".format)
HEADER = [["source", "target"]]


def written(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def as_pairs(table):
    return read_pairs(table).select("source", "target").rows()


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=6), st.sampled_from(",;\t"), st.booleans())
def test_whatever_a_csv_writer_writes_reads_back(tmp_path_factory, rows, separator, quote_all):
    path = tmp_path_factory.getbasetemp() / "quoted.txt"
    path.write_bytes(written([*HEADER, *rows], delimiter=separator, quoting=int(quote_all)).encode())
    assert read_table(path, HEADER).drop(LINE).rows() == rows


@given(st.lists(st.tuples(*[st.from_regex(r'\A"?a[a ,"]{0,3}b"?\Z')] * 2), min_size=1, max_size=6))
def test_an_unquoted_tsv_never_loses_a_row(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "unquoted.tsv"
    path.write_bytes("".join(f"{a}\t{b}\n" for a, b in [*HEADER, *rows]).encode())
    assert len(read_table(path, HEADER)) == len(rows)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", [[], [["Rewrites, March", ""], []], [["sep=;"]]])
def test_a_table_as_a_spreadsheet_saves_it(tmp_path, separator, above):
    rows = [*above, [" SOURCE", "Target ", ""], PAIRS[0], ["", ""], *PAIRS[1:], []]
    (tmp_path / "PAIRS.CSV").write_bytes(written(rows, delimiter=separator).encode("utf-8-sig"))
    assert as_pairs(tmp_path / "PAIRS.CSV") == PAIRS


def test_every_format_gives_the_same_pairs(tmp_path):
    frame = pl.DataFrame(PAIRS, schema=HEADER[0], orient="row")
    frame.write_parquet(parquet := io.BytesIO())
    contents = {
        "csv": frame.write_csv().encode(),
        "tsv": written(PAIRS, delimiter="\t").encode(),
        "jsonl": frame.write_ndjson().encode(),
        "json": json.dumps(PAIRS).encode(),
        "parquet": parquet.getvalue(),
    }
    for suffix, content in contents.items():
        (tmp_path / f"pairs.{suffix}").write_bytes(content)
        (tmp_path / f"pairs.{suffix}.gz").write_bytes(gzip.compress(content))
    for table in [*tmp_path.iterdir(), frame, pd.DataFrame(PAIRS, columns=HEADER[0]), frame.to_dicts(), PAIRS]:
        assert as_pairs(table) == PAIRS


@given(st.lists(st.tuples(*[st.from_regex(r"\A[a-hA-H][1-9]\??\Z")] * 2), max_size=40), st.integers(0, 9))
def test_no_sentence_is_in_two_splits(linked, seed):
    split = split_pairs(read_pairs(linked + [(f"x{i}", f"y{i}") for i in range(5)]), dev=2, test=2, seed=seed)
    train, dev, test = ({fold(t) for row in read_pairs(part).rows() for t in row[:2]} for part in split)
    assert not (train & dev or train & test or dev & test)


SUBWORDS = train_subwords(["How do I learn to swim?", "How can I learn to swim?"], 300)


@given(st.text())
def test_subwords_lose_nothing(text):
    assert SUBWORDS.decode(SUBWORDS.encode([text]), text) == [text]


@pytest.mark.parametrize(
    ("name", "dialect", "label"),
    [
        ("quora_release_sample.tsv", {"delimiter": "\t"}, "is_duplicate"),
        ("quora_kaggle_style_sample.csv", {}, "is_duplicate"),
        ("glue_qqp_dev_head.tsv", {"delimiter": "\t", "quoting": csv.QUOTE_NONE}, "is_duplicate"),
        ("mrpc_sample.txt", {"delimiter": "\t", "quoting": csv.QUOTE_NONE}, "Quality"),
        ("paws_sample.tsv", {"delimiter": "\t", "quoting": csv.QUOTE_NONE}, "label"),
    ],
)
def test_published_layouts(data, name, dialect, label):
    with open(data / "formats" / name, encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file, **dialect) if row[label] == "1"]
    sides = [key for key in rows[0] if key.startswith(("question", "sentence")) or key.endswith("String")]
    assert as_pairs(data / "formats" / name) == [tuple(" ".join(row[side].split()) for side in sides) for row in rows]


def test_the_full_files_are_read_whole(data):
    assert len(read_pairs(data / "quora" / "train.tsv.gz")) == 143_378
    assert len(read_pairs(data / "formats" / "coco_captions_sample.json", paper_pairing=True)) == 200
