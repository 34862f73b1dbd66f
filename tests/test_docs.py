"""Every Python example in the docs runs, and every link between pages leads somewhere."""

import re

import pytest
from forking import forker
from pages import OFFLINE, PAGES, README, ROOT, examples, run_examples, write_examples


def name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def run():
    with forker() as run:
        yield run


def test_the_readme_runs_in_a_fresh_python(tmp_path):
    done = run_examples(README, tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "page", [p for p in PAGES if examples(p) and p not in (README, OFFLINE)], ids=name
)
def test_the_examples_run(page, tmp_path, run):
    status, errors = run(write_examples(page, tmp_path))
    assert status == 0, errors


def test_a_broken_example_would_fail(tmp_path, run):
    (script := tmp_path / "broken.py").write_text("jinx_envs.env('guess')")
    status, errors = run(script)
    assert (status, "NameError" in errors) == (1, True)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
