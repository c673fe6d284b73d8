"""CUDA against the CPU, on tiny networks with random weights. `.ci/gpu` runs these."""

import copy
import math

import pytest
import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, BertTokenizer

from paraphrasing import Paraphraser, train
from paraphrasing.backbones import adapters, merged
from paraphrasing.generation.checkpoints import weights
from paraphrasing.generation.encoders import pad
from paraphrasing.generation.model import Vocabulary, elbo_terms
from paraphrasing.generation.presets import PRESETS, model_class
from paraphrasing.generation.search import Rules, search
from paraphrasing.rewriting.critic import Critic, load_critic
from paraphrasing.training.loop import Trainer

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")]

BACKBONES = {
    "t5": {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4},
    "bart": {"d_model": 32, "encoder_layers": 2, "decoder_layers": 2, "encoder_attention_heads": 4},
}
SOURCES, TARGETS = [[4, 5, 6, 7, 2], [8, 2], [9, 4, 2]], [[5, 2], [9, 8, 7, 4, 2], [6, 6, 2]]


@pytest.fixture(params=["compact", "vae-svg", "unsupervised", "attention-4", "bidirectional", "residual", *BACKBONES])
def network(request, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    torch.manual_seed(0)
    if request.param in BACKBONES:
        config = AutoConfig.for_model(request.param, vocab_size=12, **BACKBONES[request.param])
        AutoModelForSeq2SeqLM.from_config(config).save_pretrained(tmp_path)
        preset = PRESETS["pretrained"].override({"backbone": str(tmp_path), "rank": 2})
    else:
        preset = PRESETS[request.param].override({"embedding": 8, "hidden": 16, "dropout": 0, "word_dropout": 0})
    return model_class(preset.model)(Vocabulary(12), **preset.sizes), preset


def batch(device):
    return pad(SOURCES, device), pad(TARGETS, device)


def test_loss_and_gradients_agree(network):
    noise, results = torch.randn(3, network[0].latent), []
    for device in ("cpu", "cuda"):
        model = copy.deepcopy(network[0]).to(device).train()
        terms = elbo_terms(model, *batch(device), noise=noise.to(device))
        (terms.nll.sum() + terms.kl.sum()).backward()
        results.append([terms.nll, terms.kl, *(p.grad for p in model.parameters() if p.grad is not None)])
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-3, check_device=False)


def test_bf16_is_chosen_and_learns_alike(network):
    (model, preset), losses = network, []
    for device in ("cpu", "cuda"):
        trainer = Trainer(copy.deepcopy(model).to(device), preset)
        losses.append([trainer.step(*batch(device), spent=0.3)[1] for _ in range(8)])
    assert trainer.precision == "bf16" and losses[1] == pytest.approx(losses[0], rel=0.05)


def test_a_step_never_waits_for_the_gpu(network):
    trainer = Trainer(network[0].cuda(), network[1])
    trainer.step(*batch("cuda"), spent=0.3)
    torch.cuda.set_sync_debug_mode("error")
    try:
        trainer.launch(*batch("cuda"), spent=0.3)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert len(trainer.collect()) == 1


def test_a_step_that_is_not_finite_changes_nothing(network):
    trainer = Trainer(network[0].cuda(), network[1])
    before = copy.deepcopy(weights(trainer.model))
    trainer.parameters[-1].register_hook(lambda gradient: gradient * math.nan)
    assert trainer.step(*batch("cuda"), spent=0.3) is None
    torch.testing.assert_close(weights(trainer.model), before, atol=0, rtol=0)


@pytest.mark.parametrize(("beam", "shortlist"), [(1, ()), (3, ()), (3, range(7))])
@torch.inference_mode()
def test_search_agrees(network, beam, shortlist, monkeypatch):
    for module in (adapters, merged):
        monkeypatch.setattr(module, "can_quantise", lambda _: False)
    z, results = torch.randn(3, network[0].latent), []
    for device in ("cpu", "cuda"):
        model = copy.deepcopy(network[0]).to(device).eval().for_generation(shortlist=shortlist)
        rows = torch.arange(3, device=device)
        state = model.start(model.encode(batch(device)[0]), rows, z.to(device))
        results.append([found.log_prob for found in search(model, state, Rules(rows + 3, rows < 0), beam)])
    assert results[1] == pytest.approx(results[0], abs=1e-2)


def test_the_critic_agrees(tmp_path):
    texts = ["the shop is shut", "the store is closed", "it is open"]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(" ".join(texts).split()))]
    BertTokenizer({token: i for i, token in enumerate(tokens)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 24, "num_hidden_layers": 1, "intermediate_size": 32, "initializer_range": 0.3}
    labels = dict(enumerate(["contradiction", "entailment", "neutral"]))
    config = AutoConfig.for_model("bert", vocab_size=len(tokens), id2label=labels, **sizes)
    config.label2id = {name: i for i, name in labels.items()}
    AutoModelForSequenceClassification.from_config(config).save_pretrained(tmp_path)
    pairs = [(one, other) for one in texts for other in texts]
    Critic(str(tmp_path), rank=2).save(tmp_path / "critic")
    exact = load_critic(tmp_path / "critic", "cpu", exact=True).chances(pairs)
    assert exact[:, 0].std() > 0
    torch.testing.assert_close(load_critic(tmp_path / "critic", "cuda").chances(pairs), exact, atol=0.02, rtol=0)


def test_a_model_trained_on_the_gpu_paraphrases_on_the_cpu(tmp_path):
    on_gpu = train("sample", tmp_path, steps=200, settings={"embedding": 32, "hidden": 64, "learning_rate": 0.01})
    assert on_gpu.checkpoint.model.device.type == "cuda" and on_gpu.checkpoint.preset.batch_size == 256
    for paraphraser in (on_gpu, Paraphraser.load(tmp_path, "cpu")):
        assert paraphraser("How can I grow rice?")[0].endswith("grow rice?")
