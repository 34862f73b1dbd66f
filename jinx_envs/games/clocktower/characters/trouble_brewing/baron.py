from jinx_envs.engine import has, rule

SUMMARY = "With it in play, two more Outsiders are dealt in place of Townsfolk."


@rule
def outsiders(usual: int, possible: int) -> int:
    """How many Outsiders are dealt, given the bit set of counts that the script can fill."""
    for extra in (2, 1):
        if has(possible, usual + extra):
            return usual + extra
    return usual
