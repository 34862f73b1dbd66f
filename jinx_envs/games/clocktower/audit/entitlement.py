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
    "executed": ("seat",),
    "feared": (),
    "declared": _STATEMENT,
    "revived": ("seat",),
    "announced": _STATEMENT[1:],
    "empowered": ("seat",),
    "hushed": ("nominee",),
    "sealed": ("nominee",),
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

# The night choices whose masks show more: tonight's dead, the other seats with a Demon's token, or,
# on the last night that a Mastermind wins for an Al-Hadikhia, the good seats.
TELLING_MASKS = {topics.BARBER, topics.AL_HADIKHIA} | {
    number for number, row in topics.TOPICS.items() if row.targets & (parts.LIVING | parts.DEAD)
}


# Those that may gain an ability without being told, which their prompts then show.
_HEIRS = (cast.PIXIE, cast.CANNIBAL)


class _Votes:
    """What a vote shows, beyond the hands that are raised in the open."""

    def __init__(self) -> None:
        self.secret = self.any_secret = False
        self.hands = 0

    def hear(self, event: Event) -> None:
        if event.kind in ("hushed", "sealed"):
            self.secret, self.any_secret = event.kind == "hushed", True
        elif event.kind == "nominated":
            self.hands = 0
        elif event.kind == "voted":
            self.hands += event["yes"]
        elif event.kind == "dawn":
            self.any_secret = False

    def shown(self, event: Event, own: bool) -> Hashable:
        """A tally tells more than the hands did if it failed, or if it follows a secret one."""
        if event.kind == "voted":
            return (event["seat"], event["yes"]) if own or not self.secret else ()
        if self.secret:
            return ()
        block = (event["block"], event["top"]) if self.any_secret else ()
        return event["votes"] == self.hands or event["votes"], block


def entitled(history: Sequence[Event], seat: int) -> Hashable:
    """Of a seat's prompts this keeps little but that it was woken: the rest must follow."""
    known: list[Hashable] = []
    listener = token = None
    heir = hermit = over = False
    votes = _Votes()
    for event in history:
        kind, values = event.kind, event.values
        own = values.get("seat") == seat
        over = over or kind == "ended"
        if kind == "huddled":
            listener = values["listener"]
        votes.hear(event)
        if kind in ("voted", "tallied"):
            known.append((kind, votes.shown(event, own)))
        elif kind in PUBLIC:
            known.append((kind, *(values[key] for key in PUBLIC[kind])))
        elif kind in PRIVATE and (own or (kind == "whispered" and listener == seat)):
            known.append((kind, *(values[key] for key in PRIVATE[kind])))
            gains = kind == "learnt" and values["topic"] in (topics.PHILOSOPHER, topics.BOFFIN)
            heir = heir or (gains and values["a"] in _HEIRS)
        elif own and kind == "became":
            deluded = values["shown"] != values["character"]
            evil = values["evil"] or (deluded and cast.is_a(values["shown"], cast.ANY_EVIL))
            evil = (
                cast.is_a(values["shown"], cast.ANY_EVIL)
                if deluded and cast.is_a(values["character"], cast.ANY_EVIL)
                else evil
            )
            token = (values["shown"], int(evil))
            hermit = values["character"] == cast.HERMIT
        elif own and kind == "token":
            # What it ought to be shown, whatever it was; or a Politician's change of team.
            known.append((kind, token, over))
            heir = values["character"] in _HEIRS

        elif own and kind == "asked" and values["prompt"] == events.TO_WAKE:
            seats = values["seats"] if values["topic"] in TELLING_MASKS else None
            known.append((kind, values["topic"], values["by_lot"], seats))
        elif own and kind == "asked" and (heir or hermit) and values["prompt"] <= events.TO_VOTE:
            known.append((kind, values["seats"], values["limit"]))  # a gained ability shows
    return tuple(known)
