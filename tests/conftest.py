import io
import os
import sys
import threading
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from paraphrasing import mine, train
from paraphrasing.cli import main
from paraphrasing.common.sample import sample_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the program in this process, and returns its status, stdout and stderr."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["paraphrasing", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ended.value.code, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    train("sample", folder, steps=300, batch_size=32, settings={"embedding": 32, "hidden": 64, "learning_rate": 0.01})
    return folder


@pytest.fixture(scope="session")
def mined(tmp_path_factory):
    return mine(sample_corpus(), ["en", "ar"], tmp_path_factory.mktemp("mined")).folder


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("PARAPHRASING_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public data sets: set PARAPHRASING_DATA to their folder")
    return folder


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback web server for the bytes in `files`, and an empty cache. Paths in `cut` break off halfway.

    It resumes, if `ranges` is set, and first gives each of the `mishaps`: a status, another body, or "cut"."""
    site = SimpleNamespace(files={}, cut=set(), requests=[], ranges=False, mishaps=[], starts=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            mishap = site.mishaps.pop(0) if site.mishaps else None
            if isinstance(mishap, int):
                return self.send_error(mishap)
            if (body := mishap if isinstance(mishap, bytes) else site.files.get(self.path)) is None:
                return self.send_error(404)
            version = f'"{zlib.crc32(body)}"'
            start = 0
            if site.ranges and self.headers["If-Range"] == version:
                start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            site.starts.append(start)
            rest = body[start:]
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(rest)))
            if site.ranges:
                self.send_header("ETag", version)
            self.end_headers()
            self.wfile.write(rest[: len(rest) // 2] if self.path in site.cut or mishap == "cut" else rest)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("PARAPHRASING_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("paraphrasing.common.downloads.PAUSE", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{http.server_port}"
        yield site
        http.shutdown()
