"""The libraries themselves, in a process that finds a quota of one CPU."""

import os
import subprocess
import sys

import pytest

from paraphrasing.common.threads import usable_cpus

SCRIPT = """
import pathlib
read_bytes, is_file = pathlib.Path.read_bytes, pathlib.Path.is_file
files = {{"/proc/self/cgroup": b"0::/", "/sys/fs/cgroup/cpu.max": b"100000 100000"}}
pathlib.Path.read_bytes = lambda path: files.get(path.as_posix()) or read_bytes(path)
pathlib.Path.is_file = lambda path: path.as_posix() in files or is_file(path)
import {modules}
print(torch.get_num_threads(), polars.thread_pool_size())
"""


@pytest.mark.skipif(usable_cpus() < 2, reason="needs two CPUs")
@pytest.mark.parametrize(
    "modules, chosen, expected",
    [
        ("paraphrasing, torch, polars", {}, "1 1"),
        ("torch, paraphrasing, polars", {"POLARS_MAX_THREADS": "3"}, "1 3"),
    ],
)
def test_threads_keep_to_the_quota_unless_the_user_chose(modules, chosen, expected):
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    command = [sys.executable, "-c", SCRIPT.format(modules=modules)]
    assert subprocess.check_output(command, env=environment | chosen, text=True).strip() == expected
