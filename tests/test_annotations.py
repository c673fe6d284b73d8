"""Entities come through `augment` intact and in their roles, in every format."""

import csv
import json
import random
import re
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from paraphrasing import InputError, Paraphraser, augment
from paraphrasing.rewriting.inline import parse_inline
from paraphrasing.rewriting.rasa import RasaFile

NLU = Path(__file__).parent / "annotated" / "nlu.yml"
UTTERANCES = [parse_inline(record["text"]) for record in RasaFile(NLU.read_text("utf-8"), "nlu.yml").records]


class Saying(Paraphraser):
    """Proposes what `reword` makes of each text, with no guard and no critic. Stops with Ctrl-C at call `stop`."""

    def __init__(self, reword, stop=None):
        self.reword, self.stop, self.asked = reword, stop, []

    def __call__(self, sources, n, **_):
        if len(self.asked) == self.stop:
            raise KeyboardInterrupt
        self.asked.append([getattr(source, "text", source) for source in sources])
        return [self.reword(text) if text else [] for text in self.asked[-1]]


def always(*texts):
    return Saying(lambda _: list(texts))


def careless(text):
    """Texts that shift, shuffle, drop, repeat and recase the words of `text`."""
    chance, words = random.Random(text), text.split()
    cut = chance.randrange(len(words))
    return [
        " ".join(chance.sample(words, len(words))),
        " ".join(words[cut:] + words[:cut]),
        " ".join(words[:cut] + words[cut + 1 :]),
        " ".join([words[cut], *words]),
        f"ok {text.swapcase()}",
        f"Well, 🙂 isn't it so: {text}",
    ]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    if not isinstance(content, str):
        content = "".join(json.dumps(record) + "\n" for record in content)
    Path(name).write_bytes(content.encode())
    return name


def load(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def copies(records, model, **options):
    augment(save("in.jsonl", records), out="out.jsonl", model=model, overwrite=True, **options)
    written = load("out.jsonl")
    assert [{key: record[key] for key in list(record)[:-2]} for record in written if not record["augmented"]] == records
    return [{key: record[key] for key in list(record)[:-2]} for record in written if record["augmented"]]


# The 200 utterances. Each format has a writer, and a reader that gives every row's entities as (label, value).


def label(span):
    return re.sub(r"\W+", "_", span.label).strip("_")


def tagged(utterance):
    """Tokens and their BIO tags."""
    cuts = {at for word in re.finditer(r"\w+|\S", utterance.text) for at in word.span()}
    cuts = sorted(cuts | {at for span in utterance.spans for at in span[:2]})
    tokens = [(start, end) for start, end in zip(cuts, cuts[1:], strict=False) if utterance.text[start:end].strip()]
    tags = []
    for start, _ in tokens:
        inside = [span for span in utterance.spans if span.start <= start < span.end]
        tags += [("B-" if span.start == start else "I-") + label(span) for span in inside] or ["O"]
    return [utterance.text[start:end] for start, end in tokens], tags


def of_tags(tokens, tags):
    found = []
    for token, tag in zip(tokens, tags, strict=True):
        if tag.startswith("B-"):
            found.append((tag[2:], token))
        elif tag != "O":
            assert found[-1][0] == tag[2:]
            found[-1] = (tag[2:], f"{found[-1][1]} {token}")
    return sorted(found)


def of_offsets(text, spans):
    return sorted((name, text[start:end]) for start, end, name in spans)


def triples(utterance):
    return [[span.start, span.end, label(span)] for span in utterance.spans]


def rasa_rows(name):
    intents = [item for item in yaml.safe_load(Path(name).read_bytes())["nlu"] if "intent" in item]
    lines = [line for item in intents for line in item["examples"].splitlines()]
    return [sorted(re.findall(r"\[([^\]{]+)\](\(.*?\)|\{.*?\}|\[.*?\])", line)) for line in lines]


def conll_rows(name):
    sentences = Path(name).read_text("utf-8").strip().split("\n\n")
    return [of_tags(*zip(*map(str.split, sentence.splitlines()), strict=True)) for sentence in sentences]


CLASSES = sorted({tag for utterance in UTTERANCES for tag in tagged(utterance)[1]})  # so O is not 0


def write_parquet(name):
    tokens, tags = zip(*map(tagged, UTTERANCES), strict=True)
    features = {"ner": {"feature": {"names": CLASSES, "_type": "ClassLabel"}, "_type": "Sequence"}}
    table = pa.table({"tokens": tokens, "ner": [[CLASSES.index(tag) for tag in row] for row in tags]})
    pq.write_table(table.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})}), name)


def parquet_rows(name):
    assert b"ClassLabel" in pq.read_schema(name).metadata[b"huggingface"]
    rows = pq.read_table(name).to_pylist()
    return [of_tags(row["tokens"], [CLASSES[tag] for tag in row["ner"]]) for row in rows]


FORMATS = {
    "rasa.yml": (lambda name: save(name, NLU.read_text("utf-8")), rasa_rows),
    "doccano.jsonl": (
        lambda name: save(name, [{"text": one.text, "label": triples(one)} for one in UTTERANCES]),
        lambda name: [of_offsets(row["text"], row["label"]) for row in load(name)],
    ),
    "spacy.jsonl": (
        lambda name: save(name, [[one.text, {"entities": triples(one)}] for one in UTTERANCES]),
        lambda name: [of_offsets(text, rest["entities"]) for text, rest in load(name)],
    ),
    "spans.csv": (
        lambda name: pd.DataFrame([{"text": one.text, "x": triples(one)} for one in UTTERANCES]).to_csv(name),
        lambda name: [
            of_offsets(text, json.loads(spans.replace("'", '"')))
            for text, spans in pl.read_csv(name)["text", "x"].rows()
        ],
    ),
    "bio.jsonl": (
        lambda name: save(name, [dict(zip(["tokens", "tags"], tagged(one), strict=True)) for one in UTTERANCES]),
        lambda name: [of_tags(row["tokens"], row["tags"]) for row in load(name)],
    ),
    "bio.parquet": (write_parquet, parquet_rows),
    "bio.conll": (
        lambda name: save(
            name, "\n".join("".join(f"{a} {b}\n" for a, b in zip(*tagged(one), strict=True)) for one in UTTERANCES)
        ),
        conll_rows,
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_span_is_intact_and_a_stopped_run_ends_the_same(name):
    write, read = FORMATS[name]
    write(name)
    augment(name, out=f"whole-{name}", n=6, model=(unbroken := Saying(careless)))
    sources, rows = read(name), read(f"whole-{name}")
    assert len(sources) == 200 and all(sources) and len(rows) > 600
    runs = [row for row, before in zip(rows, [None, *rows], strict=False) if row != before]
    assert runs == sources

    with pytest.raises(KeyboardInterrupt):
        augment(name, out=f"again-{name}", n=6, model=Saying(careless, stop=5))
    augment(name, out=f"again-{name}", n=6, model=(resumed := Saying(careless)))
    assert resumed.asked == unbroken.asked[5:] != []
    assert Path(f"again-{name}").read_bytes() == Path(f"whole-{name}").read_bytes()
    assert not list(Path().glob(".*"))


def test_the_model_sees_the_real_words_and_rasa_only_gains_lines():
    augment(NLU, out="out.yml", model=(model := Saying(lambda text: [f"so {text}"])))
    assert model.asked[0][0] == "book a flight from Paris to London"
    lines = Path("out.yml").read_text("utf-8").splitlines(keepends=True)
    added = [number for number, line in enumerate(lines) if line.startswith("    - so ")]
    assert len(added) >= 195
    assert all(lines[number].replace("so ", "", 1) == lines[number - 1] for number in added)
    assert "".join(line for number, line in enumerate(lines) if number not in added) == NLU.read_text("utf-8")


def test_two_entities_that_change_places_are_never_written():
    swaps = {}
    for one in UTTERANCES:
        for first, second in zip(one.spans, one.spans[1:], strict=False):
            are_apart = re.search(r"\w\w", one.text[first.end : second.start])
            if are_apart and first.label != second.label and one.at(first) != one.at(second):
                parts = one.text[: first.start], one.at(second), one.text[first.end : second.start], one.at(first)
                swaps.setdefault(one.text, []).append("".join(parts) + one.text[second.end :])
    records = [{"text": one.text, "label": triples(one)} for one in UTTERANCES]
    assert len(swaps) > 150
    assert copies(records, Saying(lambda text: swaps.get(text, []))) == []


def test_a_real_model_is_told_what_to_keep(cli, model):
    save("in.jsonl", [{"text": "How do I grow rice?", "start": 14, "end": 18, "label": "crop"}])
    result = cli("augment", "in.jsonl", "--out", "out.jsonl", "--model", model)
    rows = load("out.jsonl")
    assert "Made again for each new text: 'start', 'end'." in result.err
    assert len(rows) > 1 and {row["text"][row["start"] : row["end"]] for row in rows} == {"rice"}


# Each tool's own fields


def prodigy(text, **more):
    words = list(re.finditer(r"\w+|\S", text))
    tokens = [
        {"text": word[0], "start": word.start(), "end": word.end(), "id": i, "ws": text[word.end() :][:1] == " "}
        for i, word in enumerate(words)
    ]
    spans = {}
    for name in ("Ann", "Oslo"):
        [token] = [token for token in tokens if token["text"] == name]
        spans[name] = {"start": token["start"], "end": token["end"], "label": name.upper()}
        spans[name] |= {"token_start": token["id"], "token_end": token["id"]}
    relation = {"head": spans["Ann"]["token_end"], "child": spans["Oslo"]["token_end"], "label": "LIVES"}
    relation |= {"head_span": spans["Ann"], "child_span": spans["Oslo"]}
    return {"text": text, "tokens": tokens, "spans": [*spans.values()], "relations": [relation], **more}


def test_prodigy_gets_new_tokens_and_relations_and_no_old_hashes():
    record = prodigy("Ann lives in Oslo.", _input_hash=-17, _task_hash=5, answer="accept")
    new = "Oslo, I hear, is where Ann lives."
    assert copies([record], always(new)) == [prodigy(new, answer="accept")]


OLD, NEW = "fly to New York", "get me to New York, fast"
CUT = "get me to New York , fast"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            {"x": [{"id": 1, "start_offset": 7, "end_offset": 15}]},
            {"x": [{"id": 1, "start_offset": 10, "end_offset": 18}]},
        ),
        ({"x": [{"startPos": 7, "endPos": 14}]}, {"x": [{"startPos": 10, "endPos": 17}]}),
        ({"x": {"start": [7, 11], "end": [15, 15]}}, {"x": {"start": [10, 14], "end": [18, 18]}}),
        ({"x": {"start": 7, "end": 15, "label": "city"}}, {"x": {"start": 10, "end": 18, "label": "city"}}),
        ({"starts": [7], "ends": [15]}, {"starts": [10], "ends": [18]}),
        ({"to_start": 7, "to_end": 15}, {"to_start": 10, "to_end": 18}),
        ({"start": 1500, "end": 2750}, {"start": 1500, "end": 2750}),
        ({"marked": "fly to [city : New York]"}, {"marked": "get me to [city : New York], fast"}),
        (
            {"n_chars": 15, "lower": OLD.lower(), "original": OLD},
            {"n_chars": 24, "lower": NEW.lower(), "original": OLD},
        ),
        ({"embedding": [0.5, 0.25], "input_ids": [4, 9], "topics": ["air"]}, {"topics": ["air"]}),
        (
            {
                "tokens": OLD.split(),
                "ner_tags": [0, 0, 5, 6],
                "pos_tags": [3, 0, 9, 9],
                "chunks": ["B-VP", "O", "B-NP", "I-NP"],
            },
            {"tokens": ["get", "me", "to", "New", "York", ",", "fast"], "ner_tags": [0, 0, 0, 5, 6, 0, 0]},
        ),
        (
            {"tokens": OLD.split(), "entities": [{"start": 2, "end": 4}]},
            {"tokens": ["get", "me", "to", "New", "York", ",", "fast"], "entities": [{"start": 3, "end": 5}]},
        ),
        (
            {"words": OLD.split(), "word_starts": [0, 4, 7, 11], "word_ends": [3, 6, 10, 15]},
            {
                "words": ["get", "me", "to", "New", "York", ",", "fast"],
                "word_starts": [0, 4, 7, 10, 14, 18, 20],
                "word_ends": [3, 6, 9, 13, 18, 19, 24],
            },
        ),
        ({"slots": "O O B-to L-to"}, {"text": "get me to New York , fast", "slots": "O O O B-to L-to O O"}),
        ({"x": "O,O,B-to,I-to"}, {"text": CUT, "x": "O,O,O,B-to,I-to,O,O"}),
        ({"x": ["O", "O", "CITY", "CITY"]}, {"text": CUT, "x": ["O", "O", "O", "CITY", "CITY", "O", "O"]}),
        ({"x": "O,O,to,to"}, {"text": CUT, "x": "O,O,O,to,to,O,O"}),
        ({"tags": "0,0,5,6"}, {"text": CUT, "tags": "0,0,0,5,6,0,0"}),
        ({"slots": {"from": 9, "to": 12}}, {"slots": {"from": 9, "to": 12}}),
        ({"slots": {"price_range": [7, 15]}}, {"slots": {"price_range": [7, 15]}}),
        ({"slots": {"time_span": [100, 200]}}, {"slots": {"time_span": [100, 200]}}),
        ({"pos": [[7, 15, "city"]]}, {"pos": [[10, 18, "city"]]}),
        ({"relations": [[[7, 10], [11, 15], "and"]]}, {"relations": [[[10, 13], [14, 18], "and"]]}),
        ({"tags": "0 0 5 6"}, {"text": CUT, "tags": "0 0 0 5 6 0 0"}),
        ({"tags": [0.0, 0.0, 5.0, 6.0]}, {"text": CUT, "tags": [0, 0, 0, 5, 6, 0, 0]}),
        ({"span": [7, 15], "labels": [7, 15]}, {"span": [10, 18], "labels": [7, 15]}),
        ({"x": [7, 15, "city"]}, {"x": [10, 18, "city"]}),
        ({"x": [["New York", 7, 15, "city"]]}, {"x": [["New York", 10, 18, "city"]]}),
        ({"x": [{"type": "city", "char_span": [7, 15]}]}, {"x": [{"type": "city", "char_span": [10, 18]}]}),
        ({"x": [{"from": 7, "to": 15}]}, {"x": [{"from": 10, "to": 18}]}),
        ({"tokens": OLD.split(), "h": {"pos": [2, 4]}}, {"tokens": CUT.split(), "h": {"pos": [3, 5]}}),
        (
            {"x": [[7, 15, "city"]], "relations": [[0, 3, "to"]]},
            {"x": [[10, 18, "city"]], "relations": [[0, 3, "to"]]},
        ),
        (
            {"x": "{'text': array(['New York'], dtype=object), 'answer_start': array([7], dtype=int32)}"},
            {"x": "{'text': ['New York'], 'answer_start': [10]}"},
        ),
        (
            {"x": "[{'start': 7, 'end': 10}\n {'start': np.int64(11), 'end': 15}]"},
            {"x": "[{'start': 10, 'end': 13}, {'start': 14, 'end': 18}]"},
        ),
        ({"sents": [{"start": 0, "end": 15}], "heads": [0, 0, 3, 1], "x": "fly to <to>New York</to>"}, {}),
        ({"a": "fly to [New York](to)", "b": "fly to [to : New York]"}, {"a": "get me to [New York](to), fast"}),
    ],
)
def test_other_columns_fit_the_new_text(old, new):
    assert copies([{"text": OLD} | old], always(NEW)) == [{"text": NEW} | new]


@pytest.mark.parametrize("cells", [{"labels": "0 0 1 0"}, {"choices": ["a", "b", "c", "d"]}])
def test_a_list_of_fixed_length_is_not_one_for_each_word(cells):
    records = [{"text": text} | cells for text in (OLD, "go to Oslo now", "hello")]
    assert copies(records, always(NEW)) == [{"text": NEW} | cells]


def test_a_single_tag_takes_the_separator_of_its_column():
    records = [{"text": "hello", "tags": "O"}, {"text": OLD, "tags": "O,O,B-to,I-to"}]
    assert copies(records, always("hi there")) == [{"text": "hi there", "tags": "O,O"}]


def test_a_late_span_is_found_and_a_broken_one_is_not_copied(capsys):
    records = [{"text": "", "spans": []}, *({"text": f"hi {i}", "spans": []} for i in range(600))]
    records += [{"text": "to Oslo", "spans": [[3, 7, "a"]]}, {"text": "to Rome", "spans": [[3, 70, "a"]]}]
    model = Saying(lambda text: [f"off {text}"] * text.startswith("to"))
    assert copies(records, model) == [{"text": "off to Oslo", "spans": [[7, 11, "a"]]}]
    assert "No copies of 1 row whose annotations do not fit the text (the first is row 603)" in capsys.readouterr().err
    with pytest.raises(InputError, match="in no row do the annotations fit"):
        copies(records[-1:], model)


def test_one_bad_cell_does_not_hide_a_pair_of_offset_columns(capsys):
    rows = ["to Oslo,3.0,7,1500,2750", "to Rome,n/a,7,0,900", "to bed,,,0,800"]
    save("in.csv", "\n".join(["text,start,end,clip_start,clip_end", *rows]))
    grown = augment("in.csv", model=Saying(lambda text: [f"off {text}"])).filter("augmented")
    assert grown[:, :4].fill_null("").rows() == [("off to Oslo", "7", "11", "1500"), ("off to bed", "", "", "0")]
    assert "no offsets into the text: 'clip_start', 'clip_end'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ({"spans": "[[3, 7, 'a']]"}, {"spans": "[[3, 7, 'a']"}),
        ({"tags": [0, 1]}, {"tags": [0, "n/a"]}),
    ],
)
def test_a_row_with_an_unreadable_cell_gets_no_copies(good, bad):
    records = [{"text": "to Oslo"} | good, {"text": "to Rome"} | bad]
    [copy] = copies(records, Saying(lambda text: [f"off {text}"]))
    assert copy["text"] == "off to Oslo" and copy.keys() == records[0].keys()


def test_a_subject_and_an_object_in_columns_keep_their_roles():
    record = {"text": "Ann paid Bo", "subj_start": 0, "subj_end": 3, "obj_start": 9, "obj_end": 11}
    [copy] = copies([record], always("Bo paid Ann", "Bo was paid by Ann"))
    assert list(copy.values()) == ["Bo was paid by Ann", 15, 18, 0, 2]


def test_tags_that_fit_only_the_tokens():
    record = {"text": "2 Oslo!!", "tokens": ["to", "Oslo"], "tags": ["O", "B-x"], "pos": "IN NNP"}
    new = {"text": "Oslo now", "tokens": ["Oslo", "now"], "tags": ["B-x", "O"]}
    assert copies([record], always("Oslo now")) == [new]
    assert copies([record | {"tags": [0, 1]}], always("Oslo now")) == [new | {"tags": [1, 0]}]


def test_brackets_in_a_table_are_entities():
    marked = '[pizza](food)s to [Rome][{"entity": "city", "role": "to"}, {"entity": "stop"}]'
    with open("in.csv", "w", newline="") as file:
        csv.writer(file).writerows([["text"], [marked]])
    grown = augment("in.csv", model=always("send a pizza to Rome", "send pizzas to Rome"))
    assert grown["text"].to_list() == [marked, f"send {marked}"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Oslo NNP I-NP I-LOC\nor CC O O\nRome NNP I-NP I-LOC", "Rome _ _ I-LOC\nOslo _ _ B-LOC\nnow _ _ O"),
        ("word\ttag\nOslo\tB-x\nor\tO\nRome\tB-x", "Rome\tB-x\nOslo\tB-x\nnow\tO"),
        ("S-x\tOslo\r\nO\tor\r\nS-x\tRome", "S-x\tRome\r\nS-x\tOslo\r\nO\tnow"),
        (
            "# id = 7\n# text = Oslo or Rome\n1\tOslo\tgo\tB-x\n2\tor\tgo\tO\n3\tRome\tgo\tB-x",
            "# text = Rome Oslo now\n1\tRome\tgo\tB-x\n2\tOslo\tgo\tB-x\n3\tnow\tgo\tO",
        ),
        ("1\tOslo\tB-x\n2-3\tor'\t_\n2\tor\tO\n3\tRome\tB-x", "1\tRome\tB-x\n2\tOslo\tB-x\n3\tnow\tO"),
        ("s1 Oslo B-x\ns1 or O\ns1 Rome B-x", "s1 Rome B-x\ns1 Oslo B-x\ns1 now O"),
        ("\nA\tOslo\nO\tor\nO\tto\nC\tRome", "C\tRome\nA\tOslo\nO\tnow"),
    ],
)
def test_conll_keeps_its_columns_and_its_scheme(old, new):
    newline = "\r\n" if "\r" in old else "\n"
    augment(save("train.txt", old + newline), out="more.txt", model=always("Rome Oslo now"))
    assert Path("more.txt").read_bytes().decode() == old + 2 * newline + new + newline


def test_conll_cuts_sentences_at_documents_and_keeps_the_tokens_of_tweets():
    first, second = "#Oslo CITY\nrocks O\n:) O", "@ann O\nleft O"
    save("in.conll", f"{first}\n-DOCSTART- O\n{second}\n")
    augment("in.conll", out="out.conll", model=Saying(lambda text: [f"so {text}"]))
    assert Path("out.conll").read_text() == f"{first}\n\nso O\n{first}\n-DOCSTART- O\n{second}\n\nso O\n{second}\n"


def test_folded_rasa_examples_keep_their_text():
    save("in.yml", "nlu:\n- intent: a\n  examples: >\n    - to [LA](city:Los Angeles (CA))\n    at once\n")
    augment("in.yml", out="out.yml", model=always("to LA now"))
    [intent] = yaml.safe_load(Path("out.yml").read_text())["nlu"]
    assert intent["examples"] == "- to [LA](city:Los Angeles (CA)) at once\n- to [LA](city:Los Angeles (CA)) now\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "examples",
    [
        "|-\n      - to [Oslo](city)\n      # a remark",
        "'- to [Oslo](city)\n\n    '  # as PyYAML writes it",
        "\n    - text: |\n        to [Oslo](city)\n      metadata: &m\n        tags: [a, b]\n\n    # a remark",
        "\n  - {text: 'to [Oslo](city)', metadata: {a: 1}}",
        '[{"text": "to [Oslo](city)"}]',
    ],
)
def test_each_form_of_rasa_examples(examples, newline):
    content = f"nlu:\n- intent: go\n  examples: {examples}\n  metadata: {{b: 2}}  # last\n".replace("\n", newline)
    augment(save("in.yml", content), out="out.yml", model=always('Oslo: "go" #1'))
    written = Path("out.yml").read_bytes().decode()
    [old], [new] = yaml.safe_load(content)["nlu"], yaml.safe_load(written)["nlu"]
    assert re.findall("# .*", written) == re.findall("# .*", content) and new["metadata"] == old["metadata"]
    assert set(re.findall("\r?\n", written)) == {newline}
    text = '[Oslo](city): "go" #1'
    if isinstance(old["examples"], str):
        assert new["examples"] == old["examples"].replace("(city)", f"(city)\n- {text}")
    else:
        [item] = old["examples"]
        assert new["examples"] == [item, item | {"text": item["text"].replace("to [Oslo](city)", text)}]


def test_rasa_fills_by_intent_and_can_become_a_table():
    save("in.yml", "nlu:\n- intent: a\n  examples: |\n    - hi\n    - hey\n- intent: b\n  examples: |\n    - bye")
    augment("in.yml", out="out.csv", fill="largest", model=always("see you", "so long"))
    assert pl.read_csv("out.csv")["text", "intent"].rows()[2:] == [("bye", "b"), ("see you", "b")]


# Data in memory

TAGGED = {"tokens": [["to", "Oslo"]], "ner": [[1, 0]], "pos": [[0, 1]]}


def test_hugging_face_datasets_keep_their_features():
    from datasets import ClassLabel, Dataset, DatasetDict, List

    rows = Dataset.from_dict({name: [cells[0][:1], *cells] for name, cells in TAGGED.items()})
    rows = rows.cast_column("ner", List(ClassLabel(names=["B-city", "O"])))
    rows = rows.cast_column("pos", List(ClassLabel(names=["ADP", "PROPN"]))).select([1])
    rows.info.license = "CC0"
    grown = augment(DatasetDict(train=rows, test=rows, dev=rows.select([])), model=always("Oslo, please"))
    assert grown["train"].info.license == "CC0" and grown["dev"].features == grown["train"].features
    assert grown["train"][1] == {
        "tokens": ["Oslo", ",", "please"],
        "ner": [0, 1, 1],
        "pos": None,
        "source_row": 1,
        "augmented": True,
    }
    assert grown["train"].features == grown["test"].features and len(grown["test"]) == 1
    assert grown["train"].features["ner"] == rows.features["ner"]
    augment(rows, out="out.parquet", model=always("Oslo, please"))
    assert pq.read_table("out.parquet").to_pylist() == grown["train"].to_list()


@pytest.mark.parametrize("frame", [pl.DataFrame, lambda cells: pa.table(cells).to_pandas()])
def test_data_frames(frame):
    cells = {"text": ["to Oslo"], "spans": [[{"start": 3, "end": 7}]], "length": [7], "pos": [["ADP", "PROPN"]]}
    grown = augment(frame(cells), model=always("Oslo, please"))
    assert type(grown) is type(frame(cells))
    assert (list(grown["spans"][1]), grown["length"][1], grown["pos"][1]) == ([{"start": 0, "end": 4}], 12, None)


def test_a_lazy_frame_is_collected():
    grown = augment(pl.LazyFrame({"text": ["Go."]}), model=always("Leave."), quiet=True)
    assert grown["text"].to_list() == ["Go.", "Leave."]


def test_spacy_pairs_in_a_list():
    pairs = [("to Oslo", {"entities": [(3, 7, "city")]})]
    [_, (text, annotations)] = augment(pairs, model=always("Oslo, please"))
    assert (text, list(annotations["entities"][0])) == ("Oslo, please", [0, 4, "city"])
