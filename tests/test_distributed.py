"""Training under torchrun, with two gloo processes on the loopback address."""

import json
import os
import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from paraphrasing import train
from paraphrasing.training.curves import read_log

# With an odd batch and no dropout, two processes have uneven shares, and nothing random that one process lacks.
SETTINGS = {"embedding": 8, "hidden": 16, "dropout": 0, "free_bits": 0.5}
OPTIONS = {"steps": 12, "batch_size": 33, "evaluations": 3, "settings": SETTINGS, "device": "cpu"}

# Records each process's first gradients and every file that it writes. May stop before a given step.
SCRIPT = """
import json, os, pathlib, sys, torch
from paraphrasing import train
from paraphrasing.training.loop import Trainer
out, options, stop, me = pathlib.Path(sys.argv[1]), json.loads(sys.argv[2]), int(sys.argv[3]), os.environ["RANK"]
launch, replace = Trainer.launch, pathlib.Path.replace
def spy(self, *batch):
    if self.steps == stop:
        sys.exit(3)
    launch(self, *batch)
    if self.steps == 1:
        torch.save([p.grad for p in self.parameters], out / f"gradients{me}")
def replacing(path, target):
    (out / f"wrote{me}").touch()
    return replace(path, target)
Trainer.launch, pathlib.Path.replace = spy, replacing
train("sample", out / "run", **options)
"""


def torchrun(folder, processes, stop=-1):
    folder.mkdir(exist_ok=True)
    (folder / "script.py").write_text(SCRIPT)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = [
        "-m",
        "torch.distributed.run",
        f"--nproc-per-node={processes}",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    command = [sys.executable, *launcher, folder / "script.py", folder, json.dumps(OPTIONS), str(stop)]
    loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
    return subprocess.run(command, env=os.environ | loopback, capture_output=True, text=True, timeout=200)


def test_two_processes_train_as_one_does_and_resume(tmp_path, monkeypatch):
    from paraphrasing.training import loop

    gradients, update = [], loop._update

    def spy(optimiser, parameters, loss):
        norm = update(optimiser, parameters, loss)
        gradients.append([parameter.grad.clone() for parameter in parameters])
        return norm

    monkeypatch.setattr(loop, "_update", spy)
    train("sample", tmp_path / "alone", **OPTIONS)

    stopped, resumed = torchrun(tmp_path, 2, stop=6), torchrun(tmp_path, 2)
    assert stopped.returncode != 0 and resumed.returncode == 0, resumed.stderr
    assert resumed.stderr.count("Resuming from step 4") == 1
    assert [path.name for path in tmp_path.glob("wrote*")] == ["wrote0"]
    for process in (0, 1):
        torch.testing.assert_close(torch.load(tmp_path / f"gradients{process}"), gradients[0], atol=1e-5, rtol=1e-3)
    runs = tmp_path / "run", tmp_path / "alone"
    assert read_log(runs[0])["loss"].to_list() == pytest.approx(read_log(runs[1])["loss"].to_list(), rel=1e-4)
    torch.testing.assert_close(*(load_file(run / "model.safetensors") for run in runs), atol=1e-3, rtol=0)
