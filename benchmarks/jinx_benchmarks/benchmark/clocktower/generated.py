"""The generated scripts that the benchmark plays."""

from jinx_envs.games.clocktower.scripts import generator

SCRIPTS = generator.SPLITS["test"]


def script_names(practice: bool) -> list[str]:
    """The test split, or for practice as many of the training split."""
    return generator.names("train" if practice else "test", SCRIPTS)
