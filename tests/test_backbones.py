"""Backbones of both kinds through `train` and `rebuild`. They are tiny, with random weights and a real tokenizer."""

import gzip
import json

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoModelForSequenceClassification

from paraphrasing import InputError, Paraphraser, train
from paraphrasing.common.hub import from_hub, revision_of
from paraphrasing.generation.latent import from_latent, to_latent
from paraphrasing.recipes.default_model import Part, rebuild
from paraphrasing.rewriting.critic import load_critic
from paraphrasing.training.loop import Learner

BART = "facebook/bart-base"
TOKENS = {"vocab_size": 50265, "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
ONE_STACK = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
TWO_STACKS = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16}
PAIRS = [("Shut the door.", "Close the door.")]


def tiny(folder, auto, kind, **config):
    torch.manual_seed(0)
    auto.from_config(AutoConfig.for_model(kind, **TOKENS | config)).save_pretrained(folder)
    from_hub("AutoTokenizer", BART).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llama")
    return tiny(folder, AutoModelForCausalLM, "llama", initializer_range=0.5, dtype="bfloat16", **ONE_STACK)


def test_a_decoder_only_backbone_learns_and_has_a_latent_space(llama, tmp_path):
    settings = {"backbone": llama, "rank": 8, "learning_rate": 0.03, "reverse": False}
    paraphraser = train(PAIRS, tmp_path, "pretrained", settings=settings, steps=80, dev=False)
    assert paraphraser("Shut the door.", draws=4)[0] == "Close the door."
    z = to_latent(paraphraser.checkpoint, "Shut the door.", ["Close the door."]).mean
    assert from_latent(paraphraser.checkpoint, "Shut the door.", z) == ["Close the door."]
    with pytest.raises(InputError, match="this model has none"):
        paraphraser("Shut the door.", strictness=0.5)


@pytest.mark.parametrize(
    ("kind", "config"),
    [
        ("led", TWO_STACKS | {"attention_window": 4, "max_encoder_position_embeddings": 64}),
        ("longt5", {"d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 1, "decoder_start_token_id": 2}),
        ("mbart", TWO_STACKS),
    ],
)
def test_an_unusual_backbone_works_or_is_refused_by_name(cli, tmp_path, kind, config):
    backbone = tiny(tmp_path / "backbone", AutoModelForSeq2SeqLM, kind, **config)
    arguments = ["--preset", "pretrained", "--set", f"backbone={backbone}", "--steps", 1]
    result = cli("train", "sample", "--out", tmp_path / "run", *arguments)
    if kind == "mbart":
        assert result.status == 0
        assert len(Paraphraser.load(tmp_path / "run")("Sit down.", n=2, raw=True)) == 2
    else:
        assert result.status == 2 and f"(of type {kind}) cannot be a backbone" in result.err


def test_a_hub_backbone_is_recorded_with_its_revision(tmp_path):
    settings = {"backbone": BART, "rank": 2, "learning_rate": 0.003, "reverse": False}
    paraphraser = train(PAIRS, tmp_path, "pretrained", settings=settings, steps=25, dev=False)
    assert "Close the door." in paraphraser("Shut the door.", draws=8)
    assert (tmp_path / "model.safetensors").stat().st_size < 4_000_000
    sizes = json.loads((tmp_path / "config.json").read_bytes())["preset"]["sizes"]
    assert sizes["revision"] == revision_of(BART) and len(sizes["revision"]) == 40


def test_rebuild_makes_each_part_and_resumes(llama, tmp_path, monkeypatch, capsys):
    files = {
        "written/doors.txt.gz": "Shut it now. ||| Close it now. ||| Get it shut. !!! Open it now.\n",
        "read/1.tsv.gz": "source\tcandidate\tlabel\nSit.\tBe seated.\tok\nSit.\tStand.\twrong\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(gzip.compress(text.encode()))
    labels = dict(enumerate(["CONTRADICTION", "ENTAILMENT", "NEUTRAL"]))
    config = ONE_STACK | {"id2label": labels, "label2id": {name: i for i, name in labels.items()}}
    bert = tiny(tmp_path / "bert", AutoModelForSequenceClassification, "bert", initializer_range=0.3, **config)
    out = tmp_path / "out"
    parts = {
        "critic": Part(bert, rank=4, epochs=60, learning_rate=0.02),
        "generator": Part(llama, rank=2, epochs=2, learning_rate=0.01, critic=str(out / "critic"), draws=4),
    }
    descend = Learner.descend

    def descend_once(learner, *arguments):
        if learner.steps:
            raise KeyboardInterrupt
        descend(learner, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Learner, "descend", descend_once)
        rebuild(tmp_path, out, device="cpu", parts=parts)
    rebuild(tmp_path, out, device="cpu", parts=parts)
    assert "Resuming from step 1." in capsys.readouterr().err

    unbroken = rebuild(tmp_path, tmp_path / "unbroken", ["critic"], device="cpu", parts=parts)
    weights = "critic/model.safetensors"
    assert (out / weights).read_bytes() == (unbroken / weights).read_bytes()
    chances = load_critic(out / "critic").chances([("Sit.", "Be seated."), ("Sit.", "Stand.")])
    assert chances.argmax(1).tolist() == [0, 3]
    generator = Paraphraser.load(out / "generator")
    assert generator.critic and {"shut", "close"} <= generator.checkpoint.lexicon.counts.keys()
