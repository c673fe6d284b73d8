"""What must hold of the notebooks as pages. None of it needs Quarto."""

import json
import re
from pathlib import Path

import pytest
import yaml

import paraphrasing

NBS = Path(__file__).parents[1] / "nbs"
PAGES = {
    path: json.loads(path.read_bytes())["cells"]
    for path in NBS.rglob("*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
}


def source(path, kind):
    return "\n".join("".join(cell["source"]) for cell in PAGES[path] if cell["cell_type"] == kind)


def test_links_lead_to_notebooks():
    links = [(path, to) for path in PAGES for to in re.findall(r"\]\(([^)#]+\.ipynb)", source(path, "markdown"))]
    links = [(path, to.removeprefix("nbs/") if path.stem == "index" else to) for path, to in links]  # the README's
    assert links and [(path.name, to) for path, to in links if not (path.parent / to).is_file()] == []


def test_the_sidebar_has_every_page_once():
    def listed(entry):
        if isinstance(entry, str):
            return list(NBS.glob(entry))
        return listed(entry["contents"]) if isinstance(entry, dict) else [p for part in entry for p in listed(part)]

    sidebar = yaml.safe_load((NBS / "sidebar.yml").read_bytes())["website"]["sidebar"]
    assert sorted(listed(sidebar)) == sorted(PAGES)


def test_a_first_cell_holds_only_the_title():
    """nbdev leaves anything else in it off the site."""
    first = {path.name: "".join(cells[0]["source"]) for path, cells in PAGES.items()}
    assert [name for name, text in first.items() if not re.fullmatch(r"# .+\n\n> .+", text)] == []


@pytest.mark.parametrize(("name", "facts"), [("commands", r"## \w+|\n  --[\w-]+"), ("python", r".+")])
def test_the_reference_is_current(name, facts):
    """If this fails, run the notebook again and save it. Typer's layout of the help differs by its version."""
    names, compared = {}, 0
    for cell in PAGES[NBS / f"{name}.ipynb"]:
        code = "".join(cell["source"])
        if cell["cell_type"] == "code" and re.search("import Markdown|output: asis", code):  # not the examples
            exec(code, names)
            for output in cell["outputs"]:
                saved, fresh = "".join(output["data"]["text/markdown"]), eval(code.splitlines()[-1], names).data
                assert re.findall(facts, saved) == re.findall(facts, fresh) != []
                compared += 1
    assert compared


def test_the_reference_has_each_public_name():
    tutorials = "\n".join(source(path, "code") for path in PAGES if path.parent.name == "tutorials")
    imported = re.findall(r"from paraphrasing[\w.]* import (.+)", tutorials)
    public = {*paraphrasing.__all__, *", ".join(imported).split(", ")}
    assert public <= set(re.findall(r"### (\w+)", source(NBS / "python.ipynb", "markdown")))


def test_no_saved_output_is_an_error():
    outputs = [(path, output) for path, cells in PAGES.items() for cell in cells for output in cell.get("outputs", [])]
    assert outputs and [path.name for path, output in outputs if output["output_type"] == "error"] == []
