import csv
import io
import json
import os
import random
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paraphrasing import InputError, Mined, Paraphraser, lookup, mine
from paraphrasing.common.sample import sample_corpus
from paraphrasing.mining import corpora
from paraphrasing.mining.cleaning import clean, clean_pairs
from paraphrasing.mining.coherent import coherent
from paraphrasing.mining.fragments import count_signs, mark_fragments
from paraphrasing.mining.result import FILES
from paraphrasing.mining.segmentation import segment
from paraphrasing.mining.variants import search_words, variant_key

LANGS = ["--langs", "en", "ar"]


def moses(folder, rows, name="films"):
    paths = [folder / f"{name}.en", folder / f"{name}.ar"]
    for path, lines in zip(paths, zip(*rows, strict=True), strict=True):
        path.write_bytes("".join(line + "\n" for line in lines).encode())
    return paths


def contents(folder):
    return {name: (folder / name).read_bytes() for name in FILES}


@pytest.mark.parametrize(
    ("rows", "links"),
    [
        ([("Yes.\r", "نعم.\r"), ("Yes.", "نعم.")], [("Yes", "نعم", 2)]),
        ([("- Come in.", "- ادخل."), ("Come in.", "ادخل.")], [("Come in", "ادخل", 2)]),
        ([("What?", "!ماذا؟"), ("What?!", "ماذا؟!")], [("What?", "ماذا؟", 2)]),
        ([("Room 3?", "الغرفة ٣؟")], [("Room 3?", "الغرفة ٣؟", 1)]),
        ([("He wrote", "كَتَبَ"), ("Congrats", "مبروووووووك")], [("Congrats", "مبروك", 1), ("He wrote", "كتب", 1)]),
        ([("sooooo goooood", "جيد جدا"), ("so good", "جيد جدا")], [("so good", "جيد جدا", 2)]),
        (
            [("Mr. Smith paid 1,000.50 at 3:30.", "دفع السيد سميث 1,000.50 في 3:30.")],
            [("Mr. Smith paid 1,000.50 at 3:30", "دفع السيد سميث 1,000.50 في 3:30", 1)],
        ),
        (
            [("a\rb\u2028c\x85d\te", "سطر واحد"), ("", "وحيد"), ("No", "لا")],
            [("No", "لا", 1), ("a b c d e", "سطر واحد", 1)],
        ),
    ],
)
def test_lines_become_these_links(tmp_path, rows, links):
    result = mine(moses(tmp_path, rows), ["en", "ar"], tmp_path / "out")
    assert sorted(pl.read_parquet(result.thesaurus.path)["en", "ar", "count"].rows()) == links
    assert len(result) == 0 and result.report["dropped"]["empty side"]["count"] == sum(not a for a, _ in rows)


@pytest.mark.parametrize("method", ["coherent", "closure"])
def test_nothing_left_is_an_empty_result(cli, tmp_path, method):
    files, out = moses(tmp_path, [("", "لا"), ("Yes", "Yes")]), tmp_path / "out"
    result = cli("mine", *files, *LANGS, "--out", out, "--method", method)
    assert (result.status, (out / "paraphrases.jsonl").read_bytes()) == (0, b"")
    assert "Dropped 1 lines: empty side" in result.err and "Dropped 1 phrases: mixed scripts" in result.err
    assert json.loads(cli("lookup", out, "Yes", "--format", "json").out) == []
    assert cli("export", out, "--out", tmp_path / "sets.csv").status == 0


def test_bad_corpora_get_one_message(cli, tmp_path):
    english, arabic = moses(tmp_path, [("Yes", "نعم"), ("No", "لا")])
    for content, message in [
        ("نعم\n".encode(), f"has 2 lines and {arabic} has 1"),
        ("نعم\n".encode() + b"\xff\n", f"{arabic}, line 2: this is not utf-8 text. Name its encoding with --encoding"),
        ("نعم\nلا\n".encode("cp1256"), f"{arabic}, line 1"),
    ]:
        arabic.write_bytes(content)
        result = cli("mine", english, arabic, *LANGS, "--out", tmp_path / "out")
        assert result.status == 2 and message in result.err
    assert cli("mine", english, arabic, *LANGS, "--out", tmp_path / "out", "--encoding", "cp1256").status == 0


def test_a_corpus_by_name_is_downloaded(server, monkeypatch, tmp_path, mined):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path in moses(tmp_path, sample_corpus(), "Films.ar-en"):
            archive.write(path, f"../{path.name}")
    server.files["/OPUS-Films/v1/moses/ar-en.txt.zip"] = buffer.getvalue()
    monkeypatch.setattr(corpora, "OPUS", server.url)
    assert contents(mine("Films@v1", ["en", "ar"], tmp_path / "out").folder) == contents(mined)
    with pytest.raises(InputError, match="HTTP 404"):
        mine("Films@v2", ["en", "ar"], tmp_path / "other")


WITHOUT_TORCH = "import sys, paraphrasing.cli as cli; cli.app(standalone_mode=False); sys.exit('torch' in sys.modules)"


def test_neither_order_nor_threads_matter(tmp_path):
    rng, outputs = random.Random(0), []
    words = [("red", "أحمر"), ("kite", "طائرة"), ("old", "قديم"), ("boat", "قارب"), ("my", "لي"), ("tea", "شاي")]
    rows = sample_corpus()
    for _ in range(3000):
        english, arabic = zip(*rng.sample(words, 3), strict=True)
        rows.append(
            (" ".join(english) + rng.choice(["", " now", "!"]), " ".join(rng.sample(arabic, rng.choice([2, 3]))))
        )
    for threads in ("1", "4"):
        command = ["mine", *moses(tmp_path, rng.sample(rows, len(rows))), *LANGS, "--out", tmp_path / threads]
        environment = os.environ | {"POLARS_MAX_THREADS": threads}
        subprocess.run([sys.executable, "-c", WITHOUT_TORCH, *command], env=environment, check=True)
        files = contents(tmp_path / threads).items()
        outputs.append(
            {name: pl.read_parquet(data).rows() if name.endswith("parquet") else data for name, data in files}
        )
    assert outputs[0] == outputs[1] and len(Mined(tmp_path / "1")) > 10


@pytest.mark.parametrize(("dies_in", "survivor"), [("rename", "coherent"), ("replace", "closure")])
def test_a_killed_run_leaves_one_whole_result(tmp_path, mined, dies_in, survivor):
    files, out = moses(tmp_path, sample_corpus()), tmp_path / "out"
    mine(files, ["en", "ar"], out)
    script = f"""
import os, pathlib, sys, paraphrasing
move = pathlib.Path.{dies_in}
def die(path, target):
    if path.name == ".building" or path.parent.name == ".committed" and len(os.listdir(path.parent)) == 3:
        os._exit(9)
    return move(path, target)
pathlib.Path.{dies_in} = die
paraphrasing.mine(sys.argv[1:3], ["en", "ar"], sys.argv[3], "closure", overwrite=True)
"""
    assert subprocess.run([sys.executable, "-c", script, *files, out]).returncode == 9
    assert Mined(out).report["method"] == survivor
    assert contents(out) == contents(mine(files, ["en", "ar"], tmp_path / "whole", survivor).folder)
    assert contents(mine(files, ["en", "ar"], out, overwrite=True).folder) == contents(mined)


def test_a_failed_run_leaves_the_earlier_result(tmp_path):
    before = contents(mine(sample_corpus(), ["en", "ar"], tmp_path).folder)
    with pytest.raises(InputError):
        mine(tmp_path / "missing.tsv", ["en", "ar"], tmp_path, overwrite=True)
    assert contents(tmp_path) == before


def test_lookup_export_and_rating_from_the_command_line(cli, mined, tmp_path):
    [match] = json.loads(cli("lookup", mined, "yeah", "--format", "json").out)
    assert (match["paraphrases"][0]["text"], match["translations"][0]["text"]) == ("Yes", "نعم")
    (block := tmp_path / "wrong.csv").write_bytes("ar;en\nأجل;Yeah\nنعم;yeah.\n".encode())
    assert cli("lookup", mined, "yeah", "--block", block).out == ""
    assert cli("sheet", mined, "--out", tmp_path / "sheet.csv", "--size", 3).status == 0
    header, *rows = csv.reader((tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines())
    with open(tmp_path / "sheet.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *([*row[:3], int(row[1] == "en")] for row in rows)])
    report = json.loads(cli("quality", tmp_path / "sheet.csv", "--format", "json").out)
    assert (report["sets"], [one["sq"] for one in report["sq"].values()]) == (3, [100, 0, 50])


def test_train_takes_a_mined_folder(cli, mined, tmp_path):
    assert "--lang" in cli("train", mined, "--out", tmp_path).err
    assert cli("train", mined, "--lang", "ar", "--out", tmp_path, "--steps", 150, "--set", "hidden=32").status == 0
    assert "ماذا جرى؟" in Paraphraser.load(tmp_path)("ماذا حدث؟")


THINGS = ["C", "C++", "C#", "15", "1.5", "1/5", "1 5", "-15", "15%", "102", "10²"]


@pytest.mark.parametrize("key", [variant_key, search_words])
def test_signs_and_numbers_tell_keys_apart(key):
    texts = pl.DataFrame({"text": [f"We take {thing} now" for thing in THINGS]})
    keys = texts.select(key(clean(pl.col("text")))).to_series()
    dressed = pl.col("text").str.to_lowercase() + "!"
    assert keys.n_unique() == len(THINGS)
    assert texts.select(key(clean(dressed))).to_series().equals(keys)


def test_signs_and_numbers_tell_sets_apart(tmp_path):
    rows = [(f"{verb} {thing} now", f"Prends {thing} vite") for thing in THINGS for verb in ("Take", "Pick")]
    mined = mine(rows * 3, ["en", "fr"], tmp_path)
    assert len(mined) == len(THINGS)
    for thing in THINGS:
        [match] = lookup(mined, f"take {thing.lower()} now")
        assert [other["text"] for other in match.paraphrases] == [f"Pick {thing} now"]
    blocked = Mined(tmp_path, block=[("Take 1/5 now", "Prends 1/5 vite")])
    assert len(blocked.phrases()) == len(mined.phrases()) - 1


def test_a_newer_format_is_refused(tmp_path):
    Path(tmp_path, "report.json").write_text('{"format_version": 5, "langs": ["en", "ar"]}')
    with pytest.raises(InputError, match="Upgrade"):
        Mined(tmp_path)


@given(st.lists(st.tuples(*[st.text("ab Aم.,;:!?؟-'\"<>1♪\r\u200f", max_size=14)] * 2), min_size=1, max_size=20))
def test_every_pair_is_kept_or_counted(rows):
    lines = pl.DataFrame(rows, schema=["a", "b"], orient="row").select(clean(pl.all()))
    phrases, dropped, met = segment(lines, ["xx", "yy"])
    drops = Counter(dropped["reason"])
    assert (
        met["lines"] == len(rows)
        and met["sentences"] >= len(rows) - drops["empty side"] - drops["sentence counts differ"]
    )
    assert met["phrases"] == len(phrases) + drops["no words"] + drops["rogue word"] + drops["lengths differ"]
    assert all(text == " ".join(text.split()) and text[-1] not in ",;:" for row in phrases.rows() for text in row)


@given(st.lists(st.tuples(*[st.text("ab Aم.,;:!?؟…-'", max_size=14)] * 2), min_size=1, max_size=20))
def test_recovering_loses_no_pair_that_the_paper_keeps_and_leaves_no_token(rows):
    raw = pl.DataFrame(rows, schema=["a", "b"], orient="row")
    plain = clean_pairs(raw, ["xx", "yy"])
    assert not Counter(segment(plain, ["xx", "yy"])[0].rows()) - Counter(
        segment(plain, ["xx", "yy"], recover=True)[0]["a", "b"].rows()
    )
    lines = clean_pairs(raw, ["xx", "yy"], breaks=True)
    phrases, dropped, _ = segment(mark_fragments(lines, list(count_signs(lines))), ["xx", "yy"], recover=True)
    assert not {"sentence counts differ", "punctuators differ"} & set(dropped["reason"])
    assert all(text == " ".join(text.split()) and "…" not in text for row in phrases["a", "b"].rows() for text in row)


@settings(max_examples=15)
@given(st.dictionaries(st.tuples(st.integers(0, 9), st.integers(0, 9)), st.integers(1, 9), max_size=30))
def test_a_phrase_is_in_two_sets_at_most_and_sets_cannot_chain(counts):
    rows = [(f"a{i}", f"b{j}", count) for (i, j), count in counts.items()]
    grown = coherent(pl.LazyFrame(rows, schema={"a": pl.String, "b": pl.String, "count": pl.Int64}, orient="row"))
    assert set(grown["a", "b", "count"].rows()) <= set(rows)
    for side in "ab":
        assert all(sets <= 2 for sets in grown.group_by(side).agg(pl.n_unique("set"))["set"])
    for links in grown.partition_by("set"):
        sharing = links.join(links, on="b").select("a", "a_right").unique()
        near = sharing.join(sharing, left_on="a_right", right_on="a", suffix="_far")
        reach = near.group_by("a").agg(pl.col("a_right_far").n_unique())
        assert reach["a_right_far"].max() == links["a"].n_unique()  # a guest is one step beyond the members
