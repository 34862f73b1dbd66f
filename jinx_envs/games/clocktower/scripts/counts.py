"""Whether a script has enough characters of each type for a table."""

from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model import catalogue, on
from jinx_envs.games.clocktower.model.setup import Setup


def check_counts(setup: Setup) -> None:
    """Refuse a script that cannot fill the usual counts, and say what went uncounted."""
    if setup.founders:
        return
    n, script = setup.players, cast.set_of(*setup.script)
    minions, outsiders = int(cast.USUAL_MINIONS[n]), int(cast.USUAL_OUTSIDERS[n])
    needed = (n - 1 - minions - outsiders, outsiders, minions, 1)
    pools = [script & characters for characters in cast.OF_TYPE]
    townsfolk, uncounted = pools[cast.TOWNSFOLK].bit_count(), [""] * len(pools)
    if townsfolk <= needed[cast.TOWNSFOLK] and script >> cast.DRUNK & 1:
        pools[cast.OUTSIDER] &= ~(1 << cast.DRUNK)
        uncounted[cast.OUTSIDER] = (
            ", not counting the Drunk, which must be shown a Townsfolk that is not in play, and "
            "none would be left over"
        )
    demons = cast.members_of(pools[cast.DEMON])
    if demons and all(each in on.outsider_count.hooks for each in demons):
        # Whichever is dealt, the Storyteller may make up the good seats of either type.
        townsfolk = min(townsfolk, needed[cast.TOWNSFOLK])
        needed = (townsfolk, n - 1 - minions - townsfolk, minions, 1)
    faults = [
        f"{n} players need {need} {name}{'s' if kind and need > 1 else ''}; "
        f"this script has {pool.bit_count()}{uncounted[kind]}"
        for kind, (name, need, pool) in enumerate(zip(cast.TYPE_NAMES, needed, pools, strict=True))
        if pool.bit_count() < need
    ]
    if not demons or pools[cast.MINION].bit_count() < minions:
        good = (script & cast.GOOD_CHARACTERS).bit_count()
        faults += [
            f"The {cast.CHARACTERS[each].name} can do without the evil that is missing, but not "
            f"with only {good} good character{'s' * (good != 1)} for {n} players"
            for each in setup.script
            if each in catalogue.FOUNDERS
        ]
    if faults:
        raise ValueError(". ".join(faults))
