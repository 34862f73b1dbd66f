"""The documentation site builds cleanly and stands alone, and the citation matches the package."""

import re
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parent.parent


def build(root, site):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", site]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = build(ROOT, folder)
    assert done.returncode == 0, done.stderr
    assert not re.search("^WARNING", done.stderr, re.M)
    return folder


def test_no_page_loads_anything_from_another_site(site):
    remote = r"""(?:<link[^>]*href=|\bsrc=|url\(|@import )["']?(?:https?:)?//[^\s>)]*"""
    for path in [*site.rglob("*.html"), *site.rglob("*.css")]:
        assert re.findall(remote, path.read_text("utf-8")) == [], path


@pytest.mark.parametrize("game", ["guess", "dice", "auction", "clocktower"])
def test_each_game_has_a_page_with_its_picture(site, game):
    assert f'src="../images/{game}.svg"' in (site / f"games/{game}.html").read_text("utf-8")
    assert (site / f"images/{game}.svg").is_file()


def test_a_link_to_an_example_leads_to_its_code(site):
    page = "source/examples/kuhn.py.html"
    assert f'href="{page}"' in (site / "adding-a-game.html").read_text("utf-8")
    assert "register(Kuhn)" in re.sub("<[^>]*>", "", (site / page).read_text("utf-8"))


@pytest.mark.parametrize(
    "module",
    ["jinx_envs", "jinx_envs.engine", "jinx_envs.referee", "jinx_envs.testing", "jinx_agents"],
)
def test_the_reference_holds_every_exported_name(site, module):
    shown = set(re.findall(r'id="([\w.]+)"', (site / "api.html").read_text("utf-8")))
    for name in import_module(module).__all__:
        assert shown & {f"{module}.{name}", f"jinx_envs.{name}"}, name  # some are exported twice


def test_a_broken_link_out_of_the_docs_fails_the_build(tmp_path):
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "docs/hooks.py", tmp_path)
    (tmp_path / "mkdocs.yml").write_text("site_name: Broken\nhooks: [hooks.py]")
    (tmp_path / "docs/index.md").write_text("[An example](../gone.py)")
    done = build(tmp_path, tmp_path / "site")
    assert done.returncode == 1
    assert "gone.py" in done.stderr


def test_the_citation_names_this_release():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert (citation["version"], citation["license"]) == (project["version"], project["license"])
    assert {"cff-version", "message", "title", "authors"} <= citation.keys()
