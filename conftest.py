"""Lets one `pytest` run the notebooks too, each as one test through `nbdev-test`."""

import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

os.environ.setdefault(
    "OMP_NUM_THREADS", "1"
)  # tests run side by side, and torch's threads would fight for the cores


class NotebookRun(pytest.Item):
    def runtest(self):
        command = [
            Path(sysconfig.get_path("scripts"), "nbdev-test"),
            self.path,
            "--n-workers",
            "0",
        ]
        result = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace"
        )
        if result.returncode:
            pytest.fail(result.stdout + result.stderr, pytrace=False)


class Notebook(pytest.File):
    def collect(self):
        yield NotebookRun.from_parent(self, name="cells")


def pytest_collect_file(parent, file_path):
    if file_path.suffix == ".ipynb":
        return Notebook.from_parent(parent, path=file_path)
