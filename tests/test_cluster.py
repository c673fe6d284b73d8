"""Mining that is interrupted, and mining on two real Dask workers at the loopback address."""

import os
import signal
import socket

import polars as pl
import psutil
import pytest
from distributed import Client, LocalCluster

import paraphrasing.mining.mine as mining
from paraphrasing import mine
from paraphrasing.common.sample import sample_corpus
from paraphrasing.mining import passes
from paraphrasing.mining.corpora import read_corpus
from paraphrasing.mining.result import FILES

LANGS = ["en", "ar"]


def contents(folder):
    assert not (folder / ".shards").exists()
    return {name: (folder / name).read_bytes() for name in FILES}


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(mining, "read_corpus", lambda *given: pl.concat(read_corpus(*given)).iter_slices(40))


@pytest.fixture
def expected(tmp_path):
    return contents(mine(sample_corpus(), LANGS, tmp_path / "local").folder)


@pytest.fixture(scope="module")
def dask():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


def interrupted(monkeypatch, corpus, folder):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(passes, "total_first", stop)
        mine(corpus, LANGS, folder)


def test_an_interrupted_run_repeats_no_shard(tmp_path, monkeypatch, expected):
    interrupted(monkeypatch, sample_corpus(), tmp_path / "out")
    for step in ("clean_shard", "link_shard"):
        monkeypatch.setattr(passes, step, None)
    assert contents(mine(sample_corpus(), LANGS, tmp_path / "out").folder) == expected


def test_the_shards_of_another_corpus_are_not_used(tmp_path, monkeypatch, expected):
    other = sample_corpus()
    other[3] = ("Something else", other[3][1])
    interrupted(monkeypatch, other, tmp_path / "out")
    assert contents(mine(sample_corpus(), LANGS, tmp_path / "out").folder) == expected


def test_a_cluster_gives_the_local_result(tmp_path, dask, expected):
    assert contents(mine(sample_corpus(), LANGS, tmp_path / "out", scheduler=dask.scheduler_address).folder) == expected


def test_a_worker_may_be_killed_halfway_through_a_step(tmp_path, dask, expected):
    def trap(marker):
        """The first worker to deal out links writes half of them, and is killed."""
        from paraphrasing.mining import passes

        def deal_and_die(links, *rest, deal=passes.deal):
            try:
                with marker.open("x") as file:
                    file.write(str(os.getpid()))
            except FileExistsError:
                return deal(links, *rest)
            deal(links[::2], *rest)
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

        passes.deal = deal_and_die

    with Client(dask, set_as_default=False) as client:
        client.run(trap, tmp_path / "killed")
    assert contents(mine(sample_corpus(), LANGS, tmp_path / "out", scheduler=dask.scheduler_address).folder) == expected
    assert not psutil.pid_exists(int((tmp_path / "killed").read_text()))


def test_a_scheduler_that_is_not_there_is_one_message(cli, tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        result = cli("mine", "a.en", "a.ar", "--langs", *LANGS, "--out", tmp_path, "--scheduler", address)
    assert result.status == 2 and "No Dask scheduler answers" in result.err
