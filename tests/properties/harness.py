"""Property tests are seeded and quick. FUZZ=20 tries twenty times as many inputs, all fresh."""

import os

from hypothesis import HealthCheck, Phase, settings

FUZZ = int(os.environ.get("FUZZ", "0"))


def examples(count):
    return settings(
        max_examples=count * (FUZZ or 1),
        derandomize=not FUZZ,
        phases=list(Phase) if FUZZ else [Phase.generate],  # shrinking a game can take minutes
        database=None,
        deadline=None,  # a first example may compile
        suppress_health_check=list(HealthCheck),
    )


def attempt(read, *arguments, **keywords):
    """(result, None), or (None, the message) of a refusal. Any other error is a fault."""
    try:
        return read(*arguments, **keywords), None
    except ValueError as error:
        return None, str(error)
