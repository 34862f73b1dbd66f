"""What the rules let a seat know, picked from a spectator's history."""

from collections.abc import Hashable, Sequence

from jinx_envs.engine import Event
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.model import events, parts

_STATEMENT = ("seat", "topic", "date", "a", "b", "c")

# A kind or a value that is not listed is a secret, so a new one is protected until it is added.
PUBLIC = {
    "night": ("night",),
    "dawn": ("day",),
    "phase": ("phase", "round"),
    "died": ("seat",),
    "lot": ("ability",),
    "said": _STATEMENT,
    "huddled": ("seat", "listener"),
    "shot": ("seat", "target"),
    "nominated": ("seat", "nominee"),
    "voted": ("seat", "yes"),
    "tallied": (),  # the count and the block follow from the votes
    "executed": ("seat",),
    "feared": (),
    "declared": _STATEMENT,
    "revived": ("seat",),
    "ended": ("winner",),
}
PRIVATE = {
    "chose": ("verb", "value"),
    "learnt": _STATEMENT,
    "learnt_by_lot": _STATEMENT,
    "grimoire": ("about", "character", "shown", "marks"),
    "sale": ("gold", "won"),
    "whispered": _STATEMENT,
}

# The night choices whose masks show more: tonight's dead, or the other seats with a Demon's token.
TELLING_MASKS = {topics.BARBER} | {
    number for number, row in topics.TOPICS.items() if row.targets & (parts.LIVING | parts.DEAD)
}


def entitled(history: Sequence[Event], seat: int) -> Hashable:
    """Of a seat's prompts this keeps little but that it was woken: the rest must follow."""
    known: list[Hashable] = []
    listener = token = None
    pixie = over = False
    for event in history:
        kind, values = event.kind, event.values
        own = values.get("seat") == seat
        over = over or kind == "ended"
        if kind == "huddled":
            listener = values["listener"]
        if kind in PUBLIC:
            known.append((kind, *(values[key] for key in PUBLIC[kind])))
        elif kind in PRIVATE and (own or (kind == "whispered" and listener == seat)):
            known.append((kind, *(values[key] for key in PRIVATE[kind])))
        elif own and kind == "became":
            deluded = values["shown"] != values["character"]
            evil = values["evil"] or (deluded and cast.is_a(values["shown"], cast.ANY_EVIL))
            token = (values["shown"], int(evil))
        elif own and kind == "token":
            # What it ought to be shown, whatever it was; or a Politician's change of team.
            known.append((kind, token, over))
            pixie = values["character"] == cast.PIXIE
        elif own and kind == "asked" and values["prompt"] == events.TO_WAKE:
            seats = values["seats"] if values["topic"] in TELLING_MASKS else None
            known.append((kind, values["topic"], values["by_lot"], seats))
        elif own and kind == "asked" and pixie and values["prompt"] <= events.TO_FLOOR:
            known.append((kind, values["limit"] & ~events.MAY_SHOOT))  # a gained question shows
    return tuple(known)
