"""Senses, cut sentences, further corpora, and a mined folder as a model, as a user meets them."""

import csv
import json
import random
import zipfile

import polars as pl
import pytest

from paraphrasing import InputError, Mined, Paraphraser, lookup, mine
from paraphrasing.common.sample import sample_corpus
from paraphrasing.mining.result import FILES

LANGS = ["--langs", "en", "ar"]
FRENCH = [("Hurry up.", "Vite."), ("Step on it.", "Vite."), ("Sit down.", "Assis."), ("Take a seat.", "Assis.")] * 3


def table(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows(rows)
    return path


def repeated(counts):
    return [pair for pair, count in counts.items() for _ in range(count)]


def sets_of(mined):
    return [(found.confidence, found.phrases) for found in mined]


def links_of(mined):
    return sorted(pl.read_parquet(mined.thesaurus.path)[:, :3].rows())


def test_lookup_shows_two_senses_apart(tmp_path):
    counts = {
        ("Right.", "Droite."): 12,
        ("Starboard.", "Droite."): 8,
        ("Right.", "Exact."): 9,
        ("Correct.", "Exact."): 8,
    }
    matches = lookup(mine(repeated(counts), ["en", "fr"], tmp_path), "right")
    assert [[other["text"] for other in match.paraphrases] for match in matches] == [["Starboard"], ["Correct"]]


def test_only_the_default_method_keeps_unlike_lines(tmp_path):
    rows = [("Stop. Sit.", "توقف واجلس"), ("Wait! Wait!", "انتظر!"), ("Well... maybe.", "حسنا... ربما.")] * 2
    assert links_of(mine(rows, ["en", "ar"], tmp_path / "coherent")) == [
        ("Stop. Sit", "توقف واجلس", 2),
        ("Wait!", "انتظر!", 2),
        ("Well maybe", "حسنا ربما", 2),
    ]
    paper = mine(rows, ["en", "ar"], tmp_path / "closure", "closure")
    assert links_of(paper) == [("Well", "حسنا", 2), ("maybe", "ربما", 2)]


def test_fragments_found_no_set(tmp_path):
    rows = [*sample_corpus(), *repeated({("Thanks to the...", "...بفضل"): 4, ("Because of the", "بفضل"): 3})]
    assert "بفضل" not in mine(rows, ["en", "ar"], tmp_path).phrases()["text"]


def test_cues_are_joined_by_their_times_in_any_order(tmp_path):
    cues = [("I want to...", "Je veux...", 1), ("go home.", "rentrer.", 3), ("Fine.", "Bien.", 5)]
    rows = [(*sides, film, start) for film in ("one", "two") for *sides, start in cues]
    results = []
    for seed in range(2):
        shuffled = random.Random(seed).sample(rows, len(rows))
        file = table(tmp_path / f"{seed}.tsv", [("en", "fr", "Episode", "start"), *shuffled])
        mined = mine(file, ["en", "fr"], tmp_path / str(seed))
        results.append([(mined.folder / name).read_bytes() for name in FILES])
    assert results[0] == results[1]
    assert links_of(mined) == [("Fine", "Bien", 2), ("I want to go home", "Je veux rentrer", 2)]
    assert "Read 6 rows: joined 2 to the cue before, kept 4, whole or in part, and dropped 0." in repr(mined)


@pytest.mark.parametrize("method", ["coherent", "closure"])
def test_two_corpora_of_one_pair_add_up(tmp_path, method):
    rows = sample_corpus()
    rest = table(tmp_path / "rest.ar-en.tsv", [row[::-1] for row in rows[100:]])
    added = mine(rows[:100], ["en", "ar"], tmp_path / "added", method, pivots=[rest])
    whole = mine(rows, ["en", "ar"], tmp_path / "whole", method)
    assert (sets_of(added), added.report) == (sets_of(whole), whole.report)


def test_a_pivot_is_read_in_every_format(cli, tmp_path):
    main = table(tmp_path / "main.tsv", sample_corpus())
    for lang, lines in zip(("en", "fr"), zip(*FRENCH, strict=True), strict=True):
        (tmp_path / f"films.{lang}").write_text("\n".join(lines), encoding="utf-8")
    with zipfile.ZipFile(tmp_path / "films.zip", "w") as archive:
        for lang in ("en", "fr"):
            archive.write(tmp_path / f"films.{lang}", f"films.{lang}")
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>'
    (tmp_path / "memory.tmx").write_text(f"<tmx>{''.join(unit.format(*row) for row in FRENCH)}</tmx>")
    forms = [
        table(tmp_path / "en-fr.tsv", FRENCH),
        table(tmp_path / "named.tsv", [("id", "French", "English"), *((1, fr, en) for en, fr in FRENCH)]),
        f"fr={table(tmp_path / 'plain.tsv', FRENCH)}",
        *(tmp_path / name for name in ("films.fr", "films.zip", "memory.tmx")),
    ]
    results = set()
    for pivot in forms:
        result = cli("mine", main, *LANGS, "--pivot", pivot, "--out", tmp_path / "out", "--overwrite")
        assert "Pivot fr: 12 phrase pairs in 12 lines." in result.err
        results.add((tmp_path / "out" / "paraphrases.jsonl").read_bytes())
    assert len(results) == 1
    [match] = json.loads(cli("lookup", tmp_path / "out", "take a seat", "--format", "json").out)
    assert (match["paraphrases"], match["translations"]) == (
        [{"text": "Sit down", "count": 3, "pivots": ["Assis"]}],
        [],
    )
    assert lookup(tmp_path / "out", "Vite") == []
    assert cli("sheet", tmp_path / "out", "--out", tmp_path / "sheet.csv").status == 0
    assert "Take a seat" not in (tmp_path / "sheet.csv").read_text("utf-8")


def test_bad_pivots_get_one_message(cli, tmp_path):
    main = table(tmp_path / "main.tsv", sample_corpus())
    for options, message in [
        (["--pivot", table(tmp_path / "plain.tsv", FRENCH)], "as in --pivot fr=CORPUS"),
        (["--pivot", tmp_path / "missing.en-fr.tsv"], "missing.en-fr.tsv"),
        (
            ["--pivot", table(tmp_path / "en-fr.tsv", FRENCH), "--method", "closure"],
            "only further corpora of en and ar",
        ),
    ]:
        result = cli("mine", main, *LANGS, "--out", tmp_path / "out", *options)
        assert result.status == 2 and message in result.err


def test_the_order_of_pivots_does_not_matter(tmp_path):
    german = [("Sit down.", "Setz dich."), ("Be seated.", "Setz dich.")] * 2
    results = [
        mine(sample_corpus(), ["en", "ar"], tmp_path / str(number), pivots=pivots)
        for number, pivots in enumerate([{"fr": FRENCH, "de": german}, {"de": german[::-1], "fr": FRENCH[::-1]}])
    ]
    assert sets_of(results[0]) == sets_of(results[1])
    assert len(lookup(results[0], "Sit down")[0].paraphrases) == 2


def test_a_bare_negation_is_no_paraphrase(tmp_path):
    counts = {("Of course.", "Bien sûr."): 9, ("Sure.", "Bien sûr."): 5, ("Of course not.", "Bien sûr."): 4}
    [found] = mine(repeated(counts), ["en", "fr"], tmp_path)
    assert [phrase["text"] for phrase in found.phrases["en"]] == ["Of course", "Sure"]


def test_a_further_pivot_links_phrases_whatever_its_endings(tmp_path):
    french = repeated({("Cut it out.", "Arrête."): 3, ("Knock it off.", "Arrêtez."): 2})
    [match] = lookup(mine(sample_corpus(), ["en", "ar"], tmp_path, pivots={"fr": french}), "cut it out")
    assert [other["text"] for other in match.paraphrases] == ["Knock it off"]


def test_a_further_pivot_links_phrases_whatever_its_idle_words(tmp_path):
    verbs = {"Take": "Nimm", "Fetch": "Hol", "Find": "Such", "Paint": "Streich"}
    german = [
        (f"{verb} {n}.", f"{verbs[verb]} {idle}{n}.") for verb in verbs for n in range(60) for idle in ("", "doch ")
    ]
    german += repeated({("Come over here.", "Komm doch her."): 3, ("Get over here.", "Komm her."): 2})
    [match] = lookup(mine(sample_corpus(), ["en", "ar"], tmp_path, pivots={"de": german}), "come over here")
    assert [other["text"] for other in match.paraphrases] == ["Get over here"]


def test_a_mined_model_adds_no_stammer_and_a_rare_slip_does_not_silence_it(tmp_path):
    counts = {"Keep going.": 30, "Carry on.": 8, "K-Keep going.": 3}
    rows = repeated({(text, "Continue."): count for text, count in counts.items()})
    rows += repeated({("Keep goin.", "Continue."): 1})
    found = Paraphraser.load(mine(rows, ["en", "fr"], tmp_path))("Keep going.")
    assert found[0] == "Carry on." and "K-Keep going." not in found


def test_a_hyphenated_word_is_no_stammer(tmp_path):
    rows = repeated({("Take the subway.", "Nimm die Metro."): 9, ("Take the subway.", "Nimm die U-Bahn."): 5})
    model = Paraphraser.load(mine(rows, ["en", "de"], tmp_path), language="de")
    assert model("Nimm die Metro.") == ["Nimm die U-Bahn."]


def test_a_mined_folder_is_a_model(cli, mined):
    texts = ["ماذا حدث؟", "يا سامي، تصبح على خير.", "Thanks a lot, Sami! Good night.", "The kettle is on."]
    result = cli("generate", *texts, "--model", mined, "-n", 1, "--format", "jsonl")
    found = [[one["text"] for one in json.loads(line)["paraphrases"]] for line in result.out.splitlines()]
    assert found == [["ماذا جرى؟"], ["يا سامي، ليلة سعيدة."], ["Thank you, Sami! Sleep well."], []]
    assert Paraphraser.load(Mined(mined), language="ar")("Good night") == []
    with pytest.raises(InputError, match="en or ar|en, ar"):
        Paraphraser.load(mined, language="fr")


def test_a_mined_model_writes_the_marks_of_its_language(tmp_path):
    rows = [("What happened?", "¿Qué pasó?"), ("What happened?", "¿Qué ha ocurrido?")] * 3
    model = Paraphraser.load(mine(rows, ["en", "es"], tmp_path))
    assert model(["¿Qué pasó?", "Ana, ¿qué pasó?"]) == [["¿Qué ha ocurrido?"], ["Ana, ¿qué ha ocurrido?"]]
