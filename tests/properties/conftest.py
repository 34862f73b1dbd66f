import pytest


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """One file, which each example overwrites."""
    return tmp_path_factory.mktemp("examples") / "example"
