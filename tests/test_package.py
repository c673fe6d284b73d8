"""What is shipped. `.ci/installs` goes on to put it into clean environments."""

import ast
import os
import re
import shutil
import subprocess
import sys
import zipfile
from configparser import ConfigParser
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "paraphrasing"
ON_REQUEST = {"distributed", "pycocoevalcap", "IPython"}  # of an extra, or only inside Jupyter


def test_the_requirements_are_what_is_imported_and_have_lower_bounds():
    nodes = [node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    outside = {name.split(".")[0] for name in modules} - sys.stdlib_module_names - ON_REQUEST - {"paraphrasing"}
    installed = packages_distributions()
    (config := ConfigParser()).read(ROOT / "settings.ini", encoding="utf-8")
    required = [re.match(r"([\w.-]+)>=", line)[1] for line in config.defaults()["requirements"].split()]
    imported = {installed[name][0].lower().replace("-", "_") for name in outside}
    assert imported == {name.replace("-", "_") for name in required}


def test_a_wheel_built_from_the_sdist_holds_the_whole_package(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "_docs", "_proc", "__pycache__", "*.egg-info", "build", "nbs", "runs")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=unwanted)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True, capture_output=True)
    [wheel] = source.glob("dist/*.whl")
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert shipped == {
        path.relative_to(source).as_posix() for path in (source / "paraphrasing").rglob("*") if path.is_file()
    }
    assert {"paraphrasing/py.typed", "paraphrasing/models/default/model.safetensors"} <= shipped


def test_nothing_depends_on_the_locale(tmp_path):
    """In an ASCII locale, and with any file that is opened in the locale's encoding as an error."""
    script = """
import warnings, paraphrasing as p
from paraphrasing.cli import main
from paraphrasing.common.sample import sample_corpus
warnings.filterwarnings("error", category=EncodingWarning, module="paraphrasing")
mined = p.mine(sample_corpus(), ["en", "ar"], "mined")
mined.export("pairs.csv", "ar")
p.train("pairs.csv", "run", steps=2, settings={"hidden": 8})
p.augment("pairs.csv", "source", "more.jsonl", model="run")
p.evaluate("pairs.csv", "run")
main()
"""
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-X", "warn_default_encoding", "-c", script, "lookup", "mined", "yes"]
    assert "نعم" in subprocess.check_output(command, cwd=tmp_path, env=environment).decode()
