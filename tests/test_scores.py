"""Scores that are right whatever the script, and however the outputs were saved."""

import csv
import io
import json
import random
import re
import time
import unicodedata

import pandas as pd
import polars as pl
import pytest
import torch

from paraphrasing import InputError, evaluate
from paraphrasing.evaluation.judge import Judge

SOURCES = ["Where is the nearest café?", "Well, how do I boil an egg?", 'Who wrote "Emma" and when?']
REFERENCES = ["Which café is the nearest?", "How do you boil an egg?", 'When was "Emma" written, and by whom?']
OUTPUTS = ["Where is the closest café?", "Well, how can I boil an egg?", 'Who wrote "Emma", and in what year?']
TEST = list(zip(SOURCES, REFERENCES, strict=True))
KEYED = list(zip(SOURCES, OUTPUTS, strict=True))


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def as_lines(lines):
    return "".join(f"{line}\n" for line in lines)


@pytest.fixture
def score(cli, tmp_path):
    """Scores a file of outputs through the command line. The name `-` pipes it."""

    def run(name, content, test=TEST):
        (tmp_path / "test.csv").write_bytes(as_csv([("source", "target"), *test]).encode())
        if name != "-":
            (name := tmp_path / name).write_bytes(content.encode())
        result = cli("evaluate", tmp_path / "test.csv", "--outputs", name, "--format", "json", stdin=content)
        result.report = json.loads(result.out or "{}")
        return result

    return run


def test_nfd_scores_as_nfc(score):
    decomposed = [unicodedata.normalize("NFD", text) for text in OUTPUTS]
    assert decomposed != OUTPUTS
    assert score("out.txt", as_lines(decomposed)).report == evaluate(TEST, outputs=OUTPUTS)
    assert evaluate(TEST, outputs=decomposed, protocol=True) == evaluate(TEST, outputs=OUTPUTS, protocol=True)


@pytest.mark.parametrize("text", ["ฉันชอบกินข้าวผัด", "ຂ້ອຍມັກກິນເຂົ້າ", "ខ្ញុំចូលចិត្តបាយ", "ကျေးဇူးတင်ပါတယ်", "ありがとうございます"])
def test_scripts_without_spaces(score, text):
    same = score("out.txt", text, [(text, text)]).report["system"]
    assert (same["bleu"], same["self_bleu"], same["ter"]) == pytest.approx((100, 100, 0))
    near = evaluate([(text, text)], outputs=[text[:-1]])["system"]
    assert 80 < near["bleu"] < 100 and near["ter"] == pytest.approx(100 / len(text))


@pytest.mark.parametrize("text", ["thank you", "yes", "好", "شكرا لك"])
def test_a_short_copy_is_a_copy(text):
    system = evaluate([(text, "much obliged")], outputs=[text])["system"]
    assert (system["self_bleu"], system["echoes"], system["bleu"]) == pytest.approx((100, 100, 0))


def test_signs_and_decimal_points_are_not_echoes():
    test = [("I use C++", "C++ is mine"), ("Take 1.5 mg", "1.5 mg is the dose")]
    assert evaluate(test, outputs=["I use C#", "Take 15 mg"])["system"]["echoes"] == 0


SAVED = {
    "quoted": as_csv([[text] for text in OUTPUTS]),
    "all quoted": as_csv([[text] for text in OUTPUTS], quoting=csv.QUOTE_ALL),
    "one named column": as_csv([["Prediction"], *([text] for text in OUTPUTS)]),
    "plain": as_lines([*OUTPUTS, "", ""]),
    "tabs": as_lines(f"{source}\t{text}" for source, text in KEYED),
    "no header": as_csv(KEYED[::-1]),
    "semicolons": as_csv([("Input", "Output"), *KEYED[::-1]], delimiter=";"),
    "with references": as_csv([("source", "target", "pred"), *zip(SOURCES, REFERENCES, OUTPUTS, strict=True)]),
    "numbered": as_csv([("", "output"), *enumerate(OUTPUTS)]),
    "Python's lists": as_lines([text] for text in OUTPUTS),
    "lists in cells": as_csv([("source", "paraphrases"), *((source, [text]) for source, text in KEYED)]),
    "JSON's lists": as_lines(json.dumps([text]) for text in OUTPUTS),
    "keyed": as_lines(json.dumps({"input": source, "paraphrases": [text]}) for source, text in KEYED[::-1]),
    "JSON": json.dumps(OUTPUTS, indent=1),
    "JSON by source": json.dumps(dict(KEYED[::-1]), indent=1),
}


@pytest.mark.parametrize("form", SAVED)
def test_outputs_however_they_were_saved(score, form):
    expected = evaluate(TEST, outputs=OUTPUTS)
    for name in ("out.csv", "-"):
        result = score(name, SAVED[form])
        assert result.report == expected and "read 3 rows, kept 3, dropped 0" in result.err


def test_outputs_in_memory():
    expected = evaluate(TEST, outputs=OUTPUTS)
    columns = {"input": SOURCES[::-1], "output": OUTPUTS[::-1]}
    for outputs in (pl.DataFrame(columns), pd.DataFrame(columns), pd.Series(OUTPUTS), dict(KEYED), iter(OUTPUTS)):
        assert evaluate(TEST, outputs=outputs) == expected
    assert evaluate(TEST, outputs=[None, float("nan"), []])["system"]["answered"] == 0


@pytest.mark.parametrize(
    "content, cause",
    [
        (as_lines([*OUTPUTS[1:], ""]), "may be a line short"),
        (as_lines([OUTPUTS[0], OUTPUTS[2], ""]), "may be a line short"),
        (as_lines(OUTPUTS[1:]), "2 outputs for 3 test items"),
        (as_lines(f"{text}\t{other}" for text, other in zip(OUTPUTS, REFERENCES, strict=True)), "which column"),
        (as_csv([("source", "output"), *KEYED[1:]]), "no output for the source 'Where is"),
        (as_lines(['{"output": "Far?"}', '{"error": "timed out"}', '{"output": []}']), "line 2: it has no 'output'"),
    ],
)
def test_outputs_that_do_not_fit_are_refused(score, content, cause):
    result = score("out.txt", content)
    assert result.status == 2 and cause in result.err


@pytest.mark.parametrize("last", ["", "[]"])
def test_the_last_item_may_have_no_output(score, last):
    result = score("out.txt", as_lines([*OUTPUTS[:2], last]))
    assert result.report == evaluate(TEST, outputs=[*OUTPUTS[:2], ""]) and "scored as copies: 1" in result.err


@pytest.mark.parametrize("empty", range(3))
def test_a_row_with_no_reference_is_left_out_with_its_output(score, empty):
    test = [(source, "" if i == empty else reference) for i, (source, reference) in enumerate(TEST)]
    kept = OUTPUTS[:empty] + OUTPUTS[empty + 1 :]
    expected = evaluate(TEST[:empty] + TEST[empty + 1 :], outputs=kept)
    for form in ("plain", "keyed"):
        result = score("out.txt", SAVED[form], test)
        assert result.report == expected and "read 3 rows, kept 2, dropped 1" in result.err
    assert score("out.txt", as_lines([*kept, ""]), test).report == expected
    assert evaluate(test, outputs=OUTPUTS) == expected


def test_a_piped_test_set_with_a_row_left_out(cli, tmp_path):
    (outputs := tmp_path / "out.txt").write_bytes(as_lines(["Hello.", *OUTPUTS]).encode())
    table = as_csv([("question1", "question2", "is_duplicate"), ("Hi.", "Bye.", 0), *((*pair, 1) for pair in TEST)])
    result = cli("evaluate", "-", "--outputs", outputs, "--format", "json", stdin=table)
    assert json.loads(result.out) == evaluate(TEST, outputs=OUTPUTS)


def test_an_unknown_option_is_named(model):
    for system in ({"outputs": OUTPUTS}, {"model": model}):
        with pytest.raises(InputError, match="'lowercse'"):
            evaluate(TEST, lowercse=True, **system)


def test_long_texts_are_quick_or_refused():
    rng = random.Random(0)
    source, reference = (" ".join(f"w{rng.randrange(300)}" for _ in range(500)) for _ in range(2))
    evaluate(TEST, outputs=OUTPUTS)  # loads the synonyms
    start = time.process_time()
    assert evaluate([(source, reference)], outputs=[source])["system"]["ter"] > 90
    assert time.process_time() - start < 3
    with pytest.raises(InputError, match="at most 3,000"):
        evaluate([(source, reference)], outputs=[f"{source} " * 7])


@pytest.mark.parametrize("device, expected", [("cpu", "cpu"), ("cuda", "cuda"), ("auto", "cuda")])
def test_the_judge_runs_on_the_device(cli, tmp_path, monkeypatch, device, expected):
    devices = set()

    def chances(self, pairs, shown=True):
        devices.add(self.device)
        return [1.0] * len(pairs)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(Judge, "chances", chances)
    (pairs := tmp_path / "pairs.csv").write_bytes(as_csv([("source", "target"), *TEST]).encode())
    assert cli("evaluate", pairs, "--outputs", pairs, "--judge", "--device", device).status == 0
    assert devices == {expected}


@pytest.mark.parametrize("header", ["source,target", "sentence1,sentence2", "#1 String,#2 String", "text,paraphrase"])
def test_a_header_is_not_a_row_that_takes_an_output(tmp_path, header):
    (test := tmp_path / "test.csv").write_bytes(f"{header}\nhi,hello\nbye,farewell\n".encode())
    with pytest.raises(InputError, match="3 outputs for 2 test items"):
        evaluate(test, outputs=["hey", "so long", "one too many"])


def test_the_protocol_ignores_case_and_the_spaces_around_punctuation():
    spaced = [re.sub(r'([,?"])', r" \1 ", text).upper() for text in OUTPUTS]
    raw, tokenized = (evaluate(TEST, outputs=outputs, protocol=True) for outputs in (OUTPUTS, spaced))
    assert raw["protocol"] == tokenized["protocol"] and raw["recall"] == tokenized["recall"]
    assert raw["system"]["ter"] != tokenized["system"]["ter"]
