"""Any proposer, the pipeline's thrift, and `check`. A plain function stands in for the critic."""

import json
import random
import zlib

import pandas as pd
import polars as pl
import pytest
import tokenizers
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from paraphrasing import InputError, Paraphraser, Source, augment, check, evaluate, generate, read_pairs
from paraphrasing.evaluation.metrics import word_distance
from paraphrasing.rewriting.choosing import WAVE
from paraphrasing.rewriting.decoding import Written
from paraphrasing.rewriting.proposers import Proposer
from paraphrasing.rewriting.screening import Candidate

SOURCE = "Please shut the door of the shed."
NEAR = "Please close the door of the shed."
FAR = ["The shed door should be closed.", "Could you close up the shed?", "Kindly pull the door of that hut to."]
WRONG = "It is wrong to open up the shed."


class Critic:
    """Refuses whatever has the word "wrong", and notes what it was asked."""

    def __init__(self):
        self.asked = []

    def chances(self, pairs):
        self.asked += pairs
        ok = [0.1 if "wrong" in text else 0.75 + zlib.crc32(text.encode()) % 30 / 150 for _, text in pairs]
        return torch.tensor([[chance, 0, 0, 1 - chance] for chance in ok]).view(-1, 4)


@pytest.fixture(autouse=True)
def critic(monkeypatch):
    critic = Critic()
    for module in ("critic", "checking"):
        monkeypatch.setattr(f"paraphrasing.rewriting.{module}.load_critic", lambda *_: critic)
    return critic


def always(*candidates):
    return lambda texts: [candidates for _ in texts]


def test_a_function_is_taken_wherever_a_model_is(tmp_path):
    function = always(WRONG, SOURCE, "Shut 2 doors of the shed.", FAR[0])
    assert generate(SOURCE, function) == Paraphraser(function)(SOURCE) == [FAR[0]]
    assert type(generate([SOURCE], function)[0]) is list
    augment([{"text": SOURCE}], out=tmp_path / "more.csv", model=function)
    assert pl.read_csv(tmp_path / "more.csv")["text"].to_list() == [SOURCE, FAR[0]]
    assert evaluate([(SOURCE, FAR[0])], function)["system"]["bleu"] == pytest.approx(100)
    assert generate(SOURCE, function, n=2, raw=True) == [WRONG, SOURCE]


def test_equal_texts_keep_their_own_phrases_and_the_critic_sees_them(critic):
    texts = [Source(SOURCE, ["door"]), Source(SOURCE, ["shed"]), Source(SOURCE, ["shut"]), SOURCE]
    found = generate(texts, always(*FAR))
    assert [set(texts) for texts in found] == [{FAR[0], FAR[2]}, {FAR[0], FAR[1]}, set(), set(FAR)]
    assert {source for source, _ in critic.asked} == {SOURCE}
    assert generate(Source(SOURCE, ["the door"]), always(*FAR), n=1) == [FAR[2]]


def test_a_phrase_across_two_sentences_is_kept():
    result = Paraphraser(always(FAR[0])).explain(Source(f"{SOURCE} {SOURCE}", ["shed. Please"]))
    assert (result.reason, result.outcomes[-1].candidates[0].rejected) == ("no candidate passed", "keep")


def test_another_language_keeps_its_order_and_scores(critic):
    proposed = [("أين تقع المحطة؟", 1), ("أين المحطة 2؟", 9), ("ما مكان المحطة؟", 5)]
    [(_, found)] = Paraphraser(always(*proposed), language="ar").scored(["أين المحطة؟"])
    assert found == [proposed[0], proposed[2]] and not critic.asked
    assert Paraphraser(always(*proposed)).explain("أين المحطة؟").reason == "another language"


def test_each_candidate_is_told_what_rejected_it():
    result = Paraphraser(always(NEAR, WRONG, "", "Shut the shed in Oslo.", FAR[0])).explain(SOURCE)
    assert {text: rejected for text, _, rejected in result.outcomes[0].candidates} == {
        FAR[0]: "",
        WRONG: "critic",
        NEAR: "too near the source",
        "": "empty",
        "Shut the shed in Oslo.": "names",
    }
    assert Paraphraser(always(WRONG)).explain(SOURCE).reason == "no candidate passed"
    assert Paraphraser(always()).explain(SOURCE).reason == "no candidate proposed"
    assert Paraphraser(always()).explain("well -- " * 100).reason == "too long"


def test_a_small_change_is_judged_only_as_a_last_resort(critic):
    assert generate(SOURCE, always(NEAR, FAR[0])) == [FAR[0]]
    assert critic.asked == [(SOURCE, FAR[0])]
    assert generate(SOURCE, always(NEAR, WRONG)) == [NEAR]


class Shuffler(Proposer):
    """Eight shuffles of the words in each round, which are wrong for a hard sentence."""

    rounds = 3

    def __init__(self):
        self.asked = []

    def propose(self, sentences, request, round=0):
        self.asked.append(list(sentences))
        return [[self.shuffled(text, (round, i)) for i in range(8)] for text in sentences]

    def shuffled(self, text, seed):
        words = text.replace("hard", "wrong").split()
        return Candidate(" ".join(random.Random(str(seed)).sample(words, len(words))))


def test_only_a_sentence_in_need_gets_more_rounds_or_more_of_the_critic(critic):
    proposer, easy, hard = Shuffler(), "we like to walk in the park", "this is a hard one for us"
    assert [len(found) for found in generate([easy, hard], proposer, n=1)] == [1, 0]
    assert proposer.asked == [[easy, hard], [hard], [hard]]
    assert [source for source, _ in critic.asked].count(easy) == WAVE


sentences = st.lists(
    st.sampled_from(["we", "you", "like", "walk", "park", "hard", "rain", "now"]), min_size=2, max_size=6, unique=True
)


@given(st.lists(sentences.map(" ".join), min_size=1, max_size=3), st.integers(1, 7))
def test_results_are_varied_and_do_not_depend_on_neighbours(texts, n):
    paraphraser = Paraphraser(Shuffler())
    together = list(paraphraser.results(texts, n, quiet=True))
    assert together[-1] == paraphraser.explain(texts[-1], n)
    for _, found, _ in together:
        assert len(found) <= n and all(score >= 0.7 for _, score in found)
        assert all(word_distance(a.text, b.text) >= 0.25 for i, a in enumerate(found) for b in found[:i])


def saved(folder, kind, template=True):
    """A tiny model with random weights, and a tokenizer of bytes."""
    alphabet = ["</s>", *sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())]
    backend = tokenizers.Tokenizer(tokenizers.models.BPE({token: i for i, token in enumerate(alphabet)}, []))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = tokenizers.decoders.ByteLevel()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="</s>")
    if template:
        tokenizer.chat_template = "{% for turn in messages %}{{ turn.content }}</s>{% endfor %}"
    tokenizer.save_pretrained(folder)
    sizes = {"vocab_size": 257, "hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 1, "eos_token_id": 0}
    torch.manual_seed(0)
    if kind == "t5":
        config = transformers.T5Config(**sizes, d_ff=16, d_kv=8, num_decoder_layers=1, decoder_start_token_id=0)
        transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    else:
        config = transformers.AutoConfig.for_model(kind, **sizes, intermediate_size=16, num_key_value_heads=2)
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("kind", ["t5", "llama", "mistral"])  # the last has a sliding window
def test_a_folder_of_transformers_is_seeded_and_leaves_global_state(tmp_path, kind):
    saved(tmp_path, kind)
    state = torch.get_rng_state()
    paraphraser = Paraphraser.load(tmp_path)
    options = {"n": 2, "raw": True, "search": "sample"}
    alone = paraphraser("Go.", **options)
    assert alone and alone == paraphraser(["Sit.", "", "Go."], **options)[2] != paraphraser("Go.", seed=1, **options)
    assert torch.equal(state, torch.get_rng_state())
    assert 0 not in paraphraser.proposer._ids("a </s> b")
    with pytest.raises(InputError, match="--search beam is for"):
        paraphraser("Go on.", search="beam")


def test_a_list_is_read_with_its_scores_and_its_cut(tmp_path):
    proposer = Paraphraser.load(saved(tmp_path, "llama")).proposer
    ids = proposer.tokenizer.encode(" Go.\n\n2. Le")
    expected = [Candidate("Go.", -5), Candidate("Le", -5, "cut short")]
    assert proposer._items(Written(ids, [-1.0] * len(ids), cut=True)) == expected


def test_what_cannot_propose_gets_one_message(cli, tmp_path):
    assert "no chat template" in cli("generate", "Go on.", "--model", saved(tmp_path / "base", "llama", False)).err
    assert "no such folder" in cli("generate", "Go on.", "--model", tmp_path / "bsae").err
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text("raise SystemExit('It ran.')")
    result = cli("generate", "Go on.", "--model", tmp_path, stdin="y\n")
    assert (result.status, result.out) == (2, "") and "custom code" in result.err


def test_check_keeps_cells_and_names_as_they_were(cli, tmp_path):
    table, out = tmp_path / "in.csv", tmp_path / "out.csv"
    table.write_text(
        f"Pairs\n;Question1;Question2;x;x\n007;{SOURCE};{FAR[0]};=1;a\n\n008;{SOURCE};{WRONG};;b\n009;;Go.;;c\n"
    )
    result = cli("check", table, "--out", out, "--drop")
    assert "1 of 3 rows passed. Rejected: 1 critic, 1 empty." in result.err
    header, row = out.read_text().splitlines()
    assert header == ",Question1,Question2,x,x,passed,rejected_by,critic_score,critic_label"
    assert row.startswith(f"007,{SOURCE},{FAR[0]},=1,a,true,,0.")
    assert [json.loads(line)["passed"] for line in cli("check", table).out.splitlines()] == [True, False, False]
    assert "already has a column 'passed'" in cli("check", out).err
    assert "exists" in cli("check", table, "--out", out).err


def test_what_check_drops_cannot_be_read_back(tmp_path):
    records = [
        {"id": 1, "source": SOURCE, "paraphrases": [{"text": text, "score": 0} for text in (WRONG, FAR[0])]},
        {"id": "b", "source": SOURCE, "paraphrases": [{"text": FAR[1], "score": 0}]},
    ]
    table, out = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    table.write_text("\n".join(map(json.dumps, records)))
    check(table, out, drop=True)
    assert [json.loads(line)["id"] for line in out.read_text().splitlines()] == [1, "b"]
    assert read_pairs(out)["target"].to_list() == FAR[:2]
    for layout in (
        [{"source": SOURCE, "ref1": WRONG, "ref2": FAR[0]}],
        [[SOURCE, WRONG, FAR[0]]],
        [{"group": 1, "text": text} for text in (SOURCE, WRONG, FAR[0])],
    ):
        assert read_pairs(check(layout, drop=True))["target"].to_list() == [FAR[0]]


@pytest.mark.parametrize("candidates", [[WRONG, FAR[0]], [WRONG]])
def test_check_keeps_the_metadata_of_parquet(tmp_path, candidates):
    frame = pd.DataFrame({"source": SOURCE, "references": [candidates], "by": pd.Categorical(["a"])}, index=[7])
    frame.to_parquet(tmp_path / "in.parquet", index=True)
    check(tmp_path / "in.parquet", tmp_path / "out.parquet", drop=True)
    checked = pd.read_parquet(tmp_path / "out.parquet")
    assert checked["references"].to_dict() == dict.fromkeys([7] * len(candidates[1:]), FAR[0])
    assert checked["by"].dtype == "category"


def test_check_gives_pandas_its_own_types_and_index():
    frame = pd.DataFrame({"source": SOURCE, "target": [WRONG, FAR[0]], "by": pd.Categorical(["a", "b"])}, index=[5, 9])
    checked = check(frame, drop=True)
    pd.testing.assert_frame_equal(checked[frame.columns], frame.iloc[1:])
    assert check(frame, keep="shut")["rejected_by"].tolist() == ["keep", "keep"]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet", ".xlsx"])
def test_check_writes_a_table_even_if_nothing_passes(tmp_path, suffix):
    check([(SOURCE, WRONG)], tmp_path / f"out{suffix}", drop=True)
    assert WRONG.encode() not in (tmp_path / f"out{suffix}").read_bytes()
