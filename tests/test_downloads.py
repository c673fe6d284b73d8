import io
import json
import zipfile

import pytest

from paraphrasing import InputError, read_pairs
from paraphrasing.common.downloads import DATASETS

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
    with pytest.raises(InputError, match="Could not download"):
        read_pairs("quora")
    server.cut = set()
    assert len(read_pairs("quora")) == 1
