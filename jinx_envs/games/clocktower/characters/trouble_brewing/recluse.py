from jinx_envs.games.clocktower import cast

SUMMARY = "It is good, but other abilities may take it for evil, a Minion or a Demon."

PASSES_FOR = cast.EVIL_CHARACTERS
