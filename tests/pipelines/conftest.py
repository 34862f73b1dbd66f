import pytest

# Training runs, fresh installs and Ray's start cost minutes, so one Gymnasium is enough for them.
SLOW = ("::test_the_example_", "test_packaging.py::", "test_ray_tournament.py::")


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if any(part in item.nodeid for part in SLOW) and not item.get_closest_marker("rllib"):
            item.add_marker(pytest.mark.slow)
