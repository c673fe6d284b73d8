import json
import subprocess
import sys

import pytest

from paraphrasing import Paraphraser, read_pairs, train
from paraphrasing.generation.presets import PRESETS

QUESTION = "How do I learn to swim?"


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_generate_prints_what_python_returns(cli, model):
    result = cli("generate", "--model", model, "-n", 3, "--seed", 4, QUESTION)
    assert (result.status, result.err) == (0, "")
    assert result.out.splitlines() == Paraphraser.load(model)(QUESTION, n=3, seed=4)
    assert len(result.out.splitlines()) == 3


def test_outputs_stay_in_step_with_inputs(cli, model):
    lines = [QUESTION, "", "well -- " * 100, "How do I\u2028buy 寿司?", QUESTION]
    result = cli("generate", "--model", model, "--input", "-", "--format", "jsonl", stdin="\r\n".join(lines))
    found = records(result.out)
    assert [record["source"] for record in found] == lines
    assert found[0] == found[4] and found[1]["paraphrases"] == found[2]["paraphrases"] == []
    scores = [one["score"] for one in found[0]["paraphrases"]]
    assert scores and scores == sorted(scores, reverse=True)
    assert "of over 128 tokens (the first is in input 3)" in result.err


def test_a_shortfall_is_a_note_and_no_error(cli, model):
    result = cli("generate", "--model", model, "-n", 50, QUESTION)
    assert result.status == 0 and f"Found {len(result.out.splitlines())} of the 50" in result.err


def test_unknown_words_and_kept_phrases_survive(cli, model):
    found = cli("generate", "--model", model, "How do I buy 寿司 in Zzyzx?").out.splitlines()
    assert found and all("寿司" in text and "Zzyzx" in text for text in found)
    found = cli("generate", "--model", model, "--keep", "how", "-n", 9, QUESTION).out.splitlines()
    assert found and all("How" in text for text in found)


def test_raw_draws_keep_their_duplicates(cli, model):
    [record] = records(cli("generate", "--model", model, "--raw", "-n", 30, "--format", "jsonl", QUESTION).out)
    texts = [one["text"] for one in record["paraphrases"]]
    assert len(texts) == 30 > len(set(texts)) > 2


def test_a_model_scores_as_its_saved_outputs_do(cli, model, tmp_path):
    assert cli("split", "sample", "--out", tmp_path, "--test", 10).status == 0
    test, outputs = tmp_path / "test.jsonl", tmp_path / "outputs.jsonl"
    outputs.write_bytes(cli("generate", "--model", model, "--input", test, "--format", "jsonl").out.encode())
    report = json.loads(cli("evaluate", test, "--model", model, "--format", "json").out)
    assert report == json.loads(cli("evaluate", test, "--outputs", outputs, "--format", "json").out)
    assert report["system"]["ibleu"] > report["copy"]["ibleu"] and report["copy"]["self_bleu"] == pytest.approx(100)


def test_train_takes_sizes_columns_and_an_encoding(cli, tmp_path):
    table = tmp_path / "pairs.csv"
    table.write_bytes("Liste\nAvant;Après\nC'est fermé;On a fermé\nC'est prêt;On a fini\n".encode("cp1252"))
    options = ["--preset", "vae-svg", "--steps", 2, "--set", "hidden=8", "--set", "latent=4", "--lang", "fr"]
    result = cli(
        "train", table, "--out", tmp_path / "run", "--columns", "avant", "après", "--encoding", "cp1252", *options
    )
    assert (result.status, result.out) == (0, "")
    checkpoint = Paraphraser.load(tmp_path / "run").checkpoint
    assert (checkpoint.model.latent, checkpoint.language, checkpoint.lexicon.counts["fermé"]) == (4, "fr", 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot read"),
        (b"", "is empty"),
        (b"source\ttarget\n", "has no rows"),
        (b"source\ttarget\nGo\t\n", "holds no pair"),
        (b"source\ttarget\nGo\tLeave\tnow\n", "line 2: 3 cells"),
        (b"source\ttarget\n\xff\tLeave\n", "line 2: this is not utf-8"),
        (b"Just a sentence.\nAnd another.\n", "cannot tell which columns"),
    ],
)
def test_a_bad_table_is_refused_before_anything_is_written(cli, tmp_path, content, message):
    table = tmp_path / "pairs.tsv"
    if content is not None:
        table.write_bytes(content)
    result = cli("train", table, "--out", tmp_path / "run")
    assert (result.status, result.out) == (2, "")
    assert message in result.err and str(table) in result.err
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("generate --model {empty} Hello", "is not a checkpoint"),
        ("generate --model {model}", "either texts, --input or --document"),
        ("generate --model {model} -n 0 Hello", "-n must be"),
        ("generate --model {model} --search beam --beam 5000 Hello", "--beam must be"),
        ("evaluate sample", "either --model or --outputs"),
        ("train sample --out {model}", "holds a finished run"),
        ("train sample --out {empty} --preset huge", "Choose from: compact"),
        ("train sample --out {empty} --set hidden", "name=value"),
        ("train sample --out {empty} --set hidden=0", "Cannot build"),
        ("train sample --out {empty} --set hidden=33", "must be even"),
        ("train sample --out {empty} --batch-size 0", "batch_size must be"),
        ("train sample --out {empty} --minutes -1", "--minutes must be"),
    ],
)
def test_bad_options_get_one_message(cli, model, tmp_path, arguments, message):
    result = cli(*(word.format(model=model, empty=tmp_path) for word in arguments.split()))
    assert (result.status, result.out) == (2, "")
    assert message in result.err.splitlines()[-1] and result.err.count("Error") == 1


def test_scoring_outputs_does_not_load_torch():
    script = "import sys, paraphrasing as p; p.evaluate([('a', 'b')], outputs=['b']); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_paper_split_is_an_option(cli, tmp_path):
    assert cli("split", "sample", "--out", tmp_path, "--split", "pair", "--dev", 0, "--test", 100).status == 0
    kept, test = (read_pairs(tmp_path / f"{name}.jsonl") for name in ("train", "test"))
    assert len(kept) + 100 == len(read_pairs("sample")) and set(test["source"]) & set(kept["source"])


@pytest.mark.parametrize("preset", [name for name in PRESETS if name not in ("compact", "pretrained")])
def test_every_preset_learns_two_pairs(tmp_path, preset):
    pairs = [("shut the door", "the door is shut"), ("open the gate", "the gate is open")]
    settings = {"embedding": 16, "hidden": 32, "dropout": 0, "learning_rate": 0.02, "word_dropout": 0}
    paraphraser = train(pairs, tmp_path, preset, steps=120, settings=settings)
    expected = "shut the door" if preset == "unsupervised" else "the door is shut"
    drawn = paraphraser("shut the door", n=9, raw=True, search="beam", beam=2)
    assert max(drawn, key=drawn.count) == expected


def test_the_protocol_scores_raw_draws(cli, model, tmp_path):
    assert cli("split", "sample", "--out", tmp_path, "--test", 10).status == 0
    test, outputs = tmp_path / "test.jsonl", tmp_path / "raw.jsonl"
    outputs.write_bytes(cli("generate", "--model", model, "--input", test, "--raw", "--format", "jsonl").out.encode())
    options = ["--protocol", "--against", outputs, "--train", tmp_path / "train.jsonl", "--format", "json"]
    report = json.loads(cli("evaluate", test, "--model", model, *options).out)
    assert report["system"] == report["against"] and report["p_values"]["ibleu"] == 1
    assert report["leakage"]["either"] == 0 and set(report["protocol"]) == {"avg", "best_bleu", "best_meteor", "copy"}

    assert cli("blind", test, "--outputs", outputs, "--out", tmp_path / "sheets", "--raters", 1).status == 0
    sheet = tmp_path / "sheets" / "rater-1.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",,\n", b",4,5\n"))
    assert cli("ratings", sheet.parent).out.startswith("reference: relevance 4.00, readability 5.00 (10 ratings)")
