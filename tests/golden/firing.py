"""Which abilities a finished game of Clocktower shows at work, judged from its events."""

import re
from itertools import pairwise

DEMONS = ("imp", "nodashii", "lleech")
IDLE_AS_LOTS = ("drunk", "baron", "magician")  # these act only on the deal or the first night
OWN, LOT = "own", "lot"
_OTHER_IMPAIRERS = (
    *("drunk", "poisoner", "snakecharmer", "sweetheart", "puzzlemaster", "nodashii", "lleech"),
)
_SOURCE = re.compile(r"\(([A-Z][A-Za-z ]+?)(?: lot)?, (?:night|day) \d+\)\.$")


class _Town:
    """Who has which ability, as the spectator's events go by."""

    def __init__(self, game):
        self.game, self.characters, self.lot, self.holder = game, {}, None, None

    def id_of(self, number):
        return self.game.decode_answer("deal", number)

    def abilities(self, seat):
        own = {(self.characters[seat], OWN)} if seat in self.characters else set()
        return own | ({(self.lot, LOT)} if seat == self.holder else set())

    def having(self, seat, *ids):
        """The seat's one ability among these; with two, we could not tell which acted."""
        found = {ability for ability in self.abilities(seat) if ability[0] in ids}
        return found if len(found) == 1 else set()

    def hear(self, event):
        if event.kind == "became":
            self.characters[event["seat"]] = self.id_of(event["character"])
        elif event.kind == "lot":
            self.lot, self.holder = self.id_of(event["ability"]), None
        elif event.kind == "dawn":
            self.holder = None
        elif event.kind == "sale" and event["won"]:
            self.holder = event["seat"]


def _fired_by(town, event, following):
    kind, seat = event.kind, event.values.get("seat")
    if kind in ("learnt", "learnt_by_lot") and (source := _SOURCE.search(event.text)):
        ability = (source[1].lower().replace(" ", ""), OWN if kind == "learnt" else LOT)
        fired = {ability} & town.abilities(seat)
        if ability[0] in DEMONS and "I attacked" in event.text:
            spared = following.kind != "killed" or following["seat"] != event["a"]
            fired |= town.having(event["a"], "soldier", "mayor") if spared else set()
        return fired
    if kind == "grimoire":
        return town.having(seat, "spy")
    if kind == "nominated" and following.kind == "executed":
        return town.having(event["nominee"], "virgin")
    if kind == "shot" and following.kind in ("killed", "died"):
        return town.having(seat, "slayer")
    if kind == "killed":
        return town.having(seat, "sweetheart", "barber")
    if kind == "executed":
        return town.having(seat, "saint")
    if kind == "became" and seat in town.characters:
        character = town.id_of(event["character"])
        if character in DEMONS and town.characters[seat] not in DEMONS:
            return town.having(seat, "scarletwoman")
    return set()


def abilities(table):
    """A set of (id, "dealt" or "bought"), and of (id, "own" or "lot") for each that fired."""
    town, found, events = _Town(table.game), set(), table.history(None)
    evil = {}
    for event, following in pairwise(events):
        found |= _fired_by(town, event, following)
        town.hear(event)
        if event.kind == "became":
            found.add((town.characters[event["seat"]], "dealt"))
            evil[event["seat"]] = event["evil"]
        elif event.kind == "sale" and event["won"]:
            found.add((town.lot, "bought"))

    def present(*ids):
        return {(each, way) for each, way in found if each in ids and way in ("dealt", "bought")}

    def credit(id_, *rivals):
        sources = present(id_, *rivals)
        if sources in ({(id_, "dealt")}, {(id_, "bought")}):
            found.add((id_, OWN if (id_, "dealt") in sources else LOT))

    found |= {(each, OWN) for each in ("drunk", "baron") if (each, "dealt") in found}
    if ("magician", "dealt") in found and table.game.players >= 7:
        found.add(("magician", OWN))
    chosen = {table.game.chances[kind].split("_")[0] for kind, *_ in table.chances()}
    if "register" in chosen:
        credit("recluse", "spy")
    if "impaired" in chosen:
        credit("xaan", *_OTHER_IMPAIRERS)
    for winner in (event["winner"] for event in events if event.kind == "ended"):
        for seat, was_evil in evil.items():
            if table.returns[seat] > 0 and was_evil != winner:
                found |= town.having(seat, "politician")
    return found
