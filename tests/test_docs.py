"""The examples in the README and the manual run, and their links lead somewhere."""

import doctest
import importlib
import pkgutil
import re

import pytest

import verlet_nb as vn

from .models import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES += sorted(ROOT.glob("README.*.md"))


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def run(page):
    names = {"__name__": "example"}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), names)
    return names


@pytest.mark.filterwarnings("error::UserWarning")  # such as a sweep's failed runs
@pytest.mark.parametrize("page", [*filter(examples, PAGES[1:])], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, speak):
    monkeypatch.chdir(tmp_path)
    assert {"vn", "course"} & run(page).keys()


def test_the_readme_makes_a_plot_a_table_and_a_film(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = run(PAGES[0])["table"]
    assert {path.suffix for path in tmp_path.iterdir()} == {".pdf", ".csv", ".gif"}
    assert table["period"] == pytest.approx(2.009893 * table["length"] ** 0.5, rel=1e-4)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_examples_in_docstrings_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("verlet_nb.lab.record.DELAY", 1e6)  # or a slow machine would print it
    found = pkgutil.walk_packages(vn.__path__, "verlet_nb.")
    sources = {m.name: m.module_finder.find_spec(m.name).loader.get_source(m.name) for m in found}
    modules = [importlib.import_module(name) for name, text in sources.items() if ">>>" in text]
    results = [doctest.testmod(module, extraglobs={"vn": vn}) for module in modules]
    assert sum(r.attempted for r in results) > 40 and not any(r.failed for r in results)
