"""What a test needs may be missing on a laptop, where it skips, but never in CI, where it fails."""

import os
from importlib import import_module

import pytest


def lack(what):
    if os.environ.get("CI") == "true":
        pytest.fail(f"needs {what}, which CI must provide", pytrace=False)
    pytest.skip(f"needs {what}", allow_module_level=True)


def need(module):
    """The imported module. Call it in a test, or at the top of a file of tests."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        missing = error.name
    lack(f"the module {missing}")
