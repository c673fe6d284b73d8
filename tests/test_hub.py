"""Pretrained models, from a hub on the loopback interface."""

import errno
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import torch
from huggingface_hub import constants, file_download
from huggingface_hub.utils import _http
from tokenizers import Tokenizer, models
from transformers import AutoConfig, BertConfig, BertModel

from paraphrasing import InputError
from paraphrasing.common.hub import from_hub, revision_of

NAME, OLD, NEW = "someone/tiny", "a" * 40, "b" * 40


@pytest.fixture(scope="module")
def commits(tmp_path_factory):
    """The files of two commits of one model. Every weight is 1 in the old one, and 2 in the new."""
    files = {}
    for commit, value in {OLD: 1.0, NEW: 2.0}.items():
        config = BertConfig(
            vocab_size=8, hidden_size=4, num_hidden_layers=1, num_attention_heads=1, intermediate_size=4
        )
        model = BertModel(config)
        for weight in model.parameters():
            torch.nn.init.constant_(weight, value)
        folder = tmp_path_factory.mktemp("commit")
        model.save_pretrained(folder)
        files[commit] = {path.name: path.read_bytes() for path in folder.iterdir()}
    return files


@pytest.fixture
def hub(commits, tmp_path, monkeypatch):
    """A hub, and an empty cache. `refusal` is a status and an error code for the files that end in `refused`."""
    site = SimpleNamespace(main=NEW, requests=[], refusal=None, refused="")

    class Handler(BaseHTTPRequestHandler):
        def answer(self, status, headers, body=b""):
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        def do_GET(self):
            site.requests.append(self.path)
            if site.refusal and self.path.endswith(site.refused):
                return self.answer(site.refusal[0], {"X-Error-Code": site.refusal[1]})
            if self.path.startswith(f"/api/models/{NAME}"):
                info = [] if "/tree/" in self.path else {"id": NAME, "sha": site.main}
                return self.answer(200, {}, json.dumps(info).encode())
            if not (asked := re.fullmatch(rf"/{NAME}/resolve/(\w+)/(.+)", self.path)):
                return self.answer(404, {"X-Error-Code": "RepoNotFound"})
            commit = site.main if asked[1] == "main" else asked[1]
            if commit not in commits:
                return self.answer(404, {"X-Error-Code": "RevisionNotFound"})
            if (body := commits[commit].get(asked[2])) is None:
                return self.answer(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})
            self.answer(200, {"X-Repo-Commit": commit, "ETag": hashlib.sha256(body).hexdigest()}, body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{http.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # it remembers the address
        monkeypatch.setattr(_http, "time", SimpleNamespace(**vars(_http.time) | {"sleep": lambda _: None}))
        _http.close_session()
        site.http = http
        yield site
        http.shutdown()
        _http.close_session()


def weight(revision=None):
    return next(from_hub("AutoModel", NAME, revision).parameters()).max().item()


def test_a_commit_is_loaded_and_then_needs_no_network(hub):
    assert (weight(OLD), weight(), revision_of(NAME)) == (1, 2, NEW)
    hub.requests.clear()
    assert (weight(OLD), weight(), revision_of(NAME)) == (1, 2, NEW)
    assert not hub.requests


def test_the_commit_that_was_named_is_loaded_though_the_hub_moves_on(hub):
    hub.main = OLD
    assert revision_of(NAME) == OLD
    hub.main = NEW
    assert (weight(), revision_of(NAME)) == (1, OLD)


@pytest.mark.parametrize("kind", ["bert", "bart", "deberta-v2", "t5", "llama"])
def test_a_configuration_alone_has_no_tokenizer(kind, tmp_path):
    AutoConfig.for_model(kind).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="Cannot load"):
        from_hub("AutoTokenizer", str(tmp_path))


def test_a_tokenizer_is_fetched_when_only_the_configuration_is_cached(hub, commits, monkeypatch):
    pieces = [(piece, -1.0) for piece in ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", "▁hello"]]
    files = {
        "config.json": AutoConfig.for_model("deberta-v2").to_json_string().encode(),
        "tokenizer.json": Tokenizer(models.Unigram(pieces, 3)).to_str().encode(),
    }
    monkeypatch.setitem(commits, NEW, files)
    assert revision_of(NAME) == NEW
    assert from_hub("AutoTokenizer", NAME).encode("hello", add_special_tokens=False) == [5]


def test_what_is_not_there_is_not_found(hub):
    for name in ("someone/else", "./no/such/folder"):
        with pytest.raises(InputError, match="not found, as a folder or on the hub"):
            revision_of(name)
    with pytest.raises(InputError, match="that revision was not found"):
        weight("c" * 40)


@pytest.mark.parametrize("refused", ["", ".safetensors"])
@pytest.mark.parametrize("refusal, cause", [((403, "GatedRepo"), "it is gated"), ((503, ""), "HTTP 503")])
def test_a_refusal_gives_its_cause(hub, refused, refusal, cause):
    hub.refusal, hub.refused = refusal, refused
    with pytest.raises(InputError, match=cause):
        weight()


@pytest.mark.parametrize("begun", [False, True])
def test_offline(hub, begun, monkeypatch):
    if begun:
        revision_of(NAME)
    hub.http.shutdown()
    hub.http.server_close()
    with pytest.raises(InputError, match="the hub cannot be reached"):
        weight()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="HF_HUB_OFFLINE forbids"):
        weight()


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space"), RuntimeError("No space (os error 28)")])
def test_a_full_disk(hub, begun, error, monkeypatch):
    def no_room(*_, **__):
        raise error

    if begun:
        revision_of(NAME)
    monkeypatch.setattr(file_download, "http_get", no_room)
    with pytest.raises(InputError, match="the disk is full"):
        weight()
