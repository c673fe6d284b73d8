"""The notebooks can be read in order: none imports from a later one."""

import ast
import json
import re
from pathlib import Path

import pytest

NBS = Path(__file__).parents[1] / "nbs"
# A folder may import from those before it. Readers meet `common` last, but all use it.
NUMBERS = {
    "common": range(900, 1000),
    "generation": range(100, 200),
    "backbones": range(200, 300),
    "training": range(300, 400),
    "evaluation": range(400, 500),
    "mining": range(500, 600),
    "rewriting": range(600, 700),
    "api": range(700, 800),
    "recipes": range(800, 850),
    "cli": range(850, 900),
}
BOOK = [path for folder in NUMBERS for path in sorted((NBS / folder).glob("*.ipynb"))]
each_notebook = pytest.mark.parametrize("path", BOOK, ids=lambda path: f"{path.parent.name}/{path.stem}")


def code_of(path):
    cells = json.loads(path.read_bytes())["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")


def module_of(path):
    found = re.search(r"#\| default_exp (\S+)", code_of(path))
    return found and f"paraphrasing.{found[1]}".removesuffix(".__init__")


HOMES = {module_of(path): path for path in BOOK if module_of(path)}


def imports(code):
    """Every module that `code` imports, wherever the statement stands."""
    for node in ast.walk(ast.parse(re.sub(r"(?m)^[%!].*", "", code))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in HOMES else node.module


def test_imports_are_found_wherever_they_stand():
    code = "from paraphrasing.common import text\ndef f():\n    import paraphrasing"
    assert list(imports(code)) == ["paraphrasing.common.text", "paraphrasing"]


@each_notebook
def test_a_number_is_plain_and_fits_its_folder(path):
    number = path.name.partition("_")[0]
    assert number.isdecimal()
    assert int(number) in NUMBERS[path.parent.name]
    assert list(path.parent.glob(f"{number}_*.ipynb")) == [path]


def test_only_the_book_exports():
    pages = [*NBS.glob("*.ipynb"), *NBS.glob("[!.]*/*.ipynb")]
    assert [path.name for path in pages if module_of(path) and path not in BOOK] == []


@each_notebook
def test_a_notebook_imports_only_from_earlier_ones(path):
    earlier = BOOK[: BOOK.index(path)]
    ours = {name for name in imports(code_of(path)) if name.split(".")[0] == "paraphrasing"}
    assert sorted(name for name in ours if HOMES.get(name) not in earlier) == []


def test_evaluation_knows_no_model():
    for path in (NBS / "evaluation").glob("*.ipynb"):
        for name in imports(code_of(path)):
            if name in HOMES:
                assert HOMES[name].parent.name in ("common", "evaluation"), path.name
