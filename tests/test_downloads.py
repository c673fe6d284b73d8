import hashlib
import io
import json
import random
import zipfile

import pytest

from paraphrasing import InputError, mine, read_pairs
from paraphrasing.common.downloads import CHECKSUMS, DATASETS, Checksum, cache_path, download
from paraphrasing.mining import corpora

RELEASE = b"id\tquestion1\tquestion2\tis_duplicate\n0\tIs it far?\tIs it a long way?\t1\n1\tIs it far?\tWho?\t0\n"


@pytest.fixture(autouse=True)
def local_datasets(server, monkeypatch):
    monkeypatch.setitem(DATASETS, "quora", f"{server.url}/quora.tsv")
    monkeypatch.setitem(DATASETS, "coco", f"{server.url}/coco.zip")


def test_quora_is_fetched_once(server):
    server.files["/quora.tsv"] = RELEASE
    for _ in range(2):
        assert read_pairs("quora")["target"].to_list() == ["Is it a long way?"]
    assert server.requests == ["/quora.tsv"]


def test_coco_reads_both_caption_files(server):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for image, name in enumerate(["captions_train2014", "captions_val2014", "instances_val2014"]):
            captions = [{"image_id": image, "id": i, "caption": f"Kite {i} of {name}"} for i in range(5)]
            archive.writestr(f"annotations/{name}.json", json.dumps({"annotations": captions}))
    server.files["/coco.zip"] = buffer.getvalue()
    assert read_pairs("coco", paper_pairing=True)["group"].to_list() == ["0", "0", "1", "1"]


def test_a_failed_download_is_not_cached(server):
    with pytest.raises(InputError, match="HTTP 404"):
        read_pairs("quora")
    server.files["/quora.tsv"], server.cut = RELEASE, {"/quora.tsv"}
    with pytest.raises(InputError, match="Could not download .* cut short"):
        read_pairs("quora")
    server.cut = set()
    assert len(read_pairs("quora")) == 1


PAGE = b"\n<!DOCTYPE html><html><body>Sign in to the network</body></html>"
LARGE = random.Random(0).randbytes(1 << 20)


def archive_of(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for lang, text in members.items():
            archive.writestr(f"Films.{lang}", text)
    return buffer.getvalue()


@pytest.mark.parametrize("mishap", [503, 429, "cut", PAGE, b""])
def test_one_mishap_is_survived(server, mishap):
    server.files["/large"], server.mishaps = LARGE, [mishap]
    assert download(f"{server.url}/large").read_bytes() == LARGE and len(server.requests) == 2


def test_a_download_resumes_for_as_long_as_it_gets_further(server):
    server.files["/large"], server.ranges, server.mishaps = LARGE, True, ["cut"] * 4
    assert download(f"{server.url}/large").read_bytes() == LARGE
    assert [len(LARGE) // (len(LARGE) - start) for start in server.starts] == [1, 2, 4, 8, 16]


@pytest.mark.parametrize(("later", "start"), [(LARGE, len(LARGE) // 2), (LARGE[::-1], 0)], ids=["same", "changed"])
def test_the_next_run_resumes_the_same_version_only(server, later, start):
    server.files["/large"], server.ranges, server.mishaps = LARGE, True, ["cut", 503, 503, 503]
    with pytest.raises(InputError, match="HTTP 503"):
        download(f"{server.url}/large")
    server.files["/large"] = later
    assert download(f"{server.url}/large").read_bytes() == later and server.starts[-1] == start


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (PAGE, "an HTML page"),
        (archive_of(en="Yes")[:-30], "damaged or cut short"),
        (archive_of(en="Yes").replace(b"Yes", b"Yak"), "damaged or cut short"),
    ],
)
def test_a_bad_archive_is_never_cached(server, tmp_path, body, cause):
    server.files["/coco.zip"] = body
    with pytest.raises(InputError, match=cause):
        read_pairs("coco")
    assert not any(path.stat().st_size for path in (tmp_path / "cache").iterdir())


def test_a_checksum_is_checked_on_arrival_and_in_the_cache(server, monkeypatch, cli, tmp_path):
    url = DATASETS["quora"]
    monkeypatch.setitem(CHECKSUMS, url, Checksum(hashlib.sha256(RELEASE).hexdigest(), len(RELEASE)))
    server.files["/quora.tsv"] = RELEASE.replace(b"far", b"fat")
    result = cli("split", "quora", "--out", tmp_path / "split")
    assert result.status == 2 and "SHA-256" in result.err and "give its path" in result.err
    assert not cache_path(url).exists()
    cache_path(url).write_bytes(RELEASE[:-9])
    server.files["/quora.tsv"] = RELEASE
    assert download(url).read_bytes() == RELEASE


@pytest.mark.parametrize(
    ("typed", "spelt"), [("zh_cn", "zh_cn"), ("zh_CN", "zh_CN"), ("cmn", "cmn"), ("zh-cn", "zh_CN"), ("zh_CN", "zh_cn")]
)
def test_opus_codes_are_sent_as_the_corpus_spells_them(server, monkeypatch, tmp_path, typed, spelt):
    monkeypatch.setattr(corpora, "OPUS", server.url)
    path = f"/OPUS-Films/v1/moses/{'-'.join(sorted(['en', spelt]))}.txt.zip"
    server.files[path] = archive_of(**{"en": "Hello", spelt: "你好"})
    for run in ("first", "second"):
        mined = mine("Films@v1", [typed, "en"], tmp_path / run)
        assert mined.thesaurus.entry("Hello", "en", 1)["target"].to_list() == ["你好"]
        assert server.requests[-1:] == ([path] if run == "first" else [])
        server.requests.clear()


@pytest.mark.parametrize(("typed", "likely"), [("zh", ["zh_cn", "zh_CN", "cmn"]), ("pt", ["pt_br", "pt_BR"])])
def test_a_missing_corpus_names_the_likely_spellings(server, monkeypatch, cli, tmp_path, typed, likely):
    monkeypatch.setattr(corpora, "OPUS", server.url)
    result = cli("mine", "Films@v1", "--langs", "en", typed, "--out", tmp_path / "out")
    assert result.status == 2 and all(word in result.err for word in ["HTTP 404", *likely])
