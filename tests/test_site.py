"""The built site, in headless Chromium. `.ci/site` builds it and runs these; otherwise they are skipped."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote, urldefrag

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(not os.environ.get("PARAPHRASING_SITE"), reason="run by .ci/site")

FACTS = """() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const prose = document.querySelector("main").cloneNode(true);
  prose.querySelectorAll("pre, code, math, .cell-output").forEach(one => one.remove());
  return {
    links: all("a[href]").map(one => one.href),
    ids: all("[id]").map(one => one.id),
    charts: all("main img").map(one => one.naturalWidth),
    equations: all("main math").map(one => one.getBoundingClientRect().width),
    tex: prose.textContent.match(/\\$\\$|\\\\[a-z]{3,}/g),
    spills: document.documentElement.scrollWidth > innerWidth,
  };
}"""


@pytest.fixture(scope="module")
def site():
    """A browser page and the site's address. The site is in a sub-folder, as on GitHub Pages."""
    from playwright.sync_api import sync_playwright

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    folder, problems = Path(os.environ["PARAPHRASING_SITE"]).resolve(), []
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder.parent)) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{http.server_port}/{folder.name}/"
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=program).new_page()
            page.route(lambda to: not to.startswith(url), lambda route: route.abort())
            # Quarto adds jQuery and RequireJS to any page with an HTML output. Nothing here may need them.
            spare = (url, "https://cdn.jsdelivr.net/npm/jquery@", "https://cdn.jsdelivr.net/npm/requirejs@")
            page.add_init_script("window.define = () => {}")
            page.on("requestfailed", lambda request: request.url.startswith(spare) or problems.append(request.url))
            page.on("response", lambda response: response.status < 400 or problems.append(response.url))
            page.on("pageerror", lambda error: problems.append(f"{page.url}: {error}"))
            yield SimpleNamespace(page=page, url=url, folder=folder, problems=problems)
        http.shutdown()


@pytest.fixture(scope="module")
def pages(site):
    found = {}
    for path in sorted(site.folder.rglob("*.html")):
        site.page.goto(site.url + (name := path.relative_to(site.folder).as_posix()))
        site.page.evaluate("Promise.allSettled([...document.images].map(one => one.decode()))")
        found[name] = site.page.evaluate(FACTS)
    return found


def test_every_notebook_is_a_page_that_loads_from_the_site_alone(site, pages):
    assert len(pages) == len([path for path in ROOT.glob("nbs/**/*.ipynb") if ".ipynb_checkpoints" not in path.parts])
    assert site.problems == []
    assert [name for name, page in pages.items() if page["spills"]] == []


def test_no_link_is_broken(site, pages):
    broken = set()
    for name, page in pages.items():
        for address, anchor in map(urldefrag, page["links"]):
            if not address.startswith("https://"):
                target = pages.get(address.removeprefix(site.url) or "index.html")
                if not target or anchor and unquote(anchor) not in target["ids"]:
                    broken.add((name, address, anchor))
    assert broken == set()


def test_charts_and_equations_show(pages):
    assert pages["tutorials/latent_space.html"]["charts"] and pages["generation/objective.html"]["equations"]
    assert [name for name, page in pages.items() if 0 in page["charts"] + page["equations"] or page["tex"]] == []


def test_arabic_cells_read_from_the_right(site):
    ends = """cell => {
      const text = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode(), range = document.createRange();
      const end = text.data.trimEnd().length;
      return [0, end - 1].map(i => (range.setStart(text, i), range.setEnd(text, i + 1), range.getClientRects()[0].x));
    }"""
    site.page.goto(site.url + "mining/cleaning.html")
    first, question_mark = site.page.locator("td", has_text="ماذا ?").first.evaluate(ends)
    assert question_mark < first
    site.page.goto(site.url + "mining/sets.html")
    sides = site.page.locator("td div[dir]").evaluate_all("cells => cells.map(one => getComputedStyle(one).direction)")
    assert sides == ["ltr", "ltr", "rtl", "rtl"]


@pytest.mark.parametrize("folder", ["tutorials", "generation", "training", "mining", "rewriting", "common"])
def test_the_sidebar_follows_the_notebooks(site, folder):
    site.page.goto(site.url)
    shown = site.page.locator(f"#quarto-sidebar a[href*='/{folder}/']").evaluate_all("all => all.map(one => one.href)")
    notebooks = sorted((ROOT / "nbs" / folder).glob("*.ipynb"))
    assert shown == [f"{site.url}{folder}/{path.stem.split('_', 1)[1]}.html" for path in notebooks]


@pytest.mark.parametrize("name", ["generation/objective", "mining/closure", "rewriting/pipeline"])
def test_code_fits_its_box_on_a_laptop(site, name):
    site.page.set_viewport_size({"width": 1200, "height": 800})
    site.page.goto(f"{site.url}{name}.html")
    boxes = site.page.locator("main div.sourceCode, main pre.sourceCode")
    spills = boxes.evaluate_all("all => all.map(box => box.scrollWidth - box.clientWidth)")
    assert spills and max(spills) <= 0


def test_search_finds_a_page(site):
    site.page.goto(site.url)
    site.page.locator("#quarto-search button").first.click()
    site.page.keyboard.type("interpolation")
    assert "latent_space" in site.page.locator(".aa-Item a").first.get_attribute("href")
