"""The table of effects, which stands for the Grimoire's reminder tokens. A row is one effect."""

MAX_EFFECTS = 48

SOURCE, KIND, TARGETS, EXPIRY, VOID = COLUMNS = range(5)
"""The use behind it (or NONE), its kind, its seats, when it ends, and whether it never worked."""

(
    DRUNK,
    POISONED,
    MISLED,  # its Townsfolk abilities give false information
    SAFE,  # a Demon's ability can neither kill nor impair it
    CANNOT_DIE,
    MUST_DIE,
    UNDEAD,  # it keeps its abilities though dead
    FEIGNING,  # it is alive, though it counts as dead
    ASLEEP,  # it does not wake to choose for a Demon's ability
    FOREWARNED,  # it knows of a false Demon, and so chooses for a Demon's ability after that one
    INTRUDING,  # evil is shown it as one of their own
    CURSED,
    MAD,
    MASTER,  # the source's owner may vote only after it
    RED_HERRING,
    FIXED_TEAM,  # the source cannot change its team
    MARKED,  # it means something to the source alone
    ESTRANGED,  # it is not introduced to the rest of evil
    SILENCED,  # its Minion abilities are suspended
    TAINTED,  # it registers as evil
    FRAMED,  # it may register as any evil character
    MEMO,  # from here, plus a character's number: what the Storyteller keeps in mind about that
) = range(22)

# An expiry is twice a day's number for that day's dawn, one more for its dusk, or one of these.
FOR_GOOD = 30_000  # as long as its source
STANDING = FOR_GOOD + 1  # the same, and its targets are worked out afresh after every change
