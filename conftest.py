"""Lets one `pytest` run the notebooks too, each as one test in a process of its own."""

import multiprocessing
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.notebook_cells import run_cells

# Tests run side by side, and torch's threads would fight for the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# Importing these takes longer than most notebooks do, so it is done once and forked.
PRELOADED = ["nbdev.test", "altair", "torch", "peft", "scipy.linalg", "scipy.sparse"]

if "forkserver" in multiprocessing.get_all_start_methods():
    PROCESSES = multiprocessing.get_context("forkserver")
    PROCESSES.set_forkserver_preload(PRELOADED)
else:
    PROCESSES = multiprocessing.get_context("spawn")


class NotebookRun(pytest.Item):
    def runtest(self):
        with TemporaryDirectory() as folder:
            log = Path(folder, "log")
            process = PROCESSES.Process(target=run_cells, args=(str(self.path), log))
            process.start()
            process.join()
            if process.exitcode:
                pytest.fail(log.read_text("utf-8", "replace"), pytrace=False)


class Notebook(pytest.File):
    def collect(self):
        yield NotebookRun.from_parent(self, name="cells")


def pytest_collect_file(parent, file_path):
    if file_path.suffix == ".ipynb":
        return Notebook.from_parent(parent, path=file_path)


def pytest_make_parametrize_id(val, argname):
    "Bytes stay out of a test's name: archives hold the time, and workers must agree."
    return argname if isinstance(val, bytes) else None
