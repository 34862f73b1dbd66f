import gc
import os

import pytest
from needs import need

# Ray probes outside addresses as it starts, and many of its calls would start it unasked.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"

if os.environ.get("CI") == "true":
    pytest.importorskip = need  # so that no test can skip for a library that CI forgot


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported and collected lives to the end, so the collector need never walk it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


def pytest_configure(config):
    # xdist would start the files with the most tests first, and so end on the browser's long ones.
    config.option.loadscopereorder = False


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.parent.name not in ("study", "web"))
