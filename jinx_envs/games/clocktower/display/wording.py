"""Events and topics as sentences."""

from collections.abc import Sequence

from jinx_envs.engine import Event
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import CAUSES

TEAMS = ("good", "evil")

# By topic name. {0}, {1} and {2} are its parts. A topic with no row here just lists them.
PHRASES = {
    **dict.fromkeys(("washerwoman", "librarian", "investigator"), "{0} or {1} is the {2}"),
    **dict.fromkeys(("undertaker", "ravenkeeper"), "{0} is the {1}"),
    "washerwoman zero": "no Townsfolk is in play",
    "librarian zero": "no Outsider is in play",
    "investigator zero": "no Minion is in play",
    "chef": "pairs of evil neighbours: {0}",
    "empath": "evil among my living neighbours: {0}",
    "fortune teller": "is {0} or {1} a Demon? {2}",
    "monk": "I chose to guard {0}",
    "butler": "my master is {0}",
    "poisoner": "I chose to poison {0}",
    "spy": "{0} is the {1}, marked {2}",
    **dict.fromkeys(("imp", "no dashii", "lleech"), "I attacked {0}"),
    "snake charmer": "I tried to charm {0}",
    "dreamer": "{0} is the {1} or the {2}",
    "witch": "I chose to curse {0}",
    "noble": "exactly one of {0}, {1} and {2} is evil",
    "pixie": "the {0} is in play",
    "high priestess": "I should talk to {0}",
    "balloonist": "I was shown {0}, whose type differs from the last seat shown, if any",
    "chambermaid": "of {0} and {1}, the number who woke: {2}",
    "town crier": "did a Minion nominate the day before? {0}",
    "seamstress": "are {0} and {1} on one team? {2}",
    "fisherman": "I was advised to {1} {0}",
    "barber": "I had {0} and {1} trade characters",
    "puzzlemaster": "if {0} is my drunk then {1} is the Demon, and otherwise is not",
    "harpy": "I chose to make {0} mad that {1} is evil",
    "harpy madness": "the Harpy has made me mad that {0} is evil",
    "fearmonger": "I chose {0} as my prey",
    "lleech host": "I chose {0} as my host",
    "spy hidden": "{0}'s token is hidden, so is the Magician or a Demon",
    "claim": "I am the {0}",
    "suspect": "I suspect {0}",
    "trust": "I trust {0}",
    "promise bid": "I will bid {0}",
    "bid": "did my bid of {0} win? {1}",
    "demon": "{0} is the Demon",
    "minion": "{0} is a Minion",
    "bluff": "the {0} is not in play, so is safe to claim",
    "artist is character": "is {0} the {1}? {2}",
    "artist is townsfolk": "is {0} a Townsfolk? {1}",
    "artist is outsider": "is {0} an Outsider? {1}",
    "artist is minion": "is {0} a Minion? {1}",
    "artist is demon": "is {0} a Demon? {1}",
    "artist is evil": "is {0} evil? {1}",
    "artist same team": "are {0} and {1} on one team? {2}",
    "artist in play": "is the {0} in play? {1}",
    "artist demon in": "is a living Demon in the seats from {0} clockwise to {1}? {2}",
    **{f"artist evil alive {n}": f"are {n} or more of the living evil? {{0}}" for n in range(1, 5)},
}

_DEATHS = {
    "own attack": "its own attack",
    "madness": "the Harpy, for breaking madness",
    "host lost": "the death of its host",
}


def name_of(character: int) -> str:
    return cast.CHARACTERS[character].name


def marks_of(marks: int) -> list[str]:
    return [topics.MARKS[mark] for mark in cast.members_of(marks)]


def _part(kind: int, value: int, names: Sequence[str]) -> str:
    if kind in (topics.SEAT, topics.PLACE):
        return names[value]
    if kind == topics.ANSWER:
        return "Yes" if value else "No"
    if kind in (topics.MARK, topics.ADVICE):
        return topics.WORDS[value]
    return name_of(value) if kind >= topics.FIRST_CHARACTER_PART else str(value)


def phrase(topic: int, values: Sequence[int], names: Sequence[str]) -> str:
    """What a topic says. Parts that are still to come show as blanks."""
    row = topics.TOPICS[topic]
    parts = [
        _part(kind, value, names) if value != cast.NONE else "nobody"
        for kind, value in zip(row.parts, values, strict=False)
    ]
    parts += ["___"] * (len(row.parts) - len(parts))
    if row.name in PHRASES:
        return PHRASES[row.name].format(*parts)
    return f"{row.name}: {', '.join(parts)}" if parts else row.name


def clue(event: Event, names: Sequence[str]) -> str:
    """A clue or a speech, with the ability and the date that it is put down to."""
    topic = event["topic"]
    row, words = topics.TOPICS[topic], phrase(topic, [event[key] for key in "abc"], names)
    if topic in topics.STATEMENTS:
        return words
    if topic == topics.MY_BID:
        return f"{words} (day {event['date']})"
    source = "evil's briefing" if row.source == cast.NONE else name_of(row.source)
    lot = " lot" if event.kind == "learnt_by_lot" else ""
    return f"{words} ({source}{lot}, {'day' if row.by_day else 'night'} {event['date']})"


def _tally(event: Event, names: Sequence[str]) -> str:
    votes, block = event["votes"], event["block"]
    due = "Nobody is" if block == cast.NONE else f"{names[block]} is"
    plural = "" if votes == 1 else "s"
    return f"{names[event['nominee']]} gets {votes} vote{plural}. {due} on the block."


def _sale(event: Event, who: str) -> str:
    if not event["bid"]:
        return f"{who} makes no bid, and has {event['gold']} gold."
    result = "wins the lot" if event["won"] else "does not win"
    return f"{who} bids {event['bid']}, {result}, and has {event['gold']} gold left."


def describe(event: Event, names: Sequence[str]) -> str:
    who = names[event["seat"]] if "seat" in event.values else ""
    match event.kind:
        case "night":
            return f"--- Night {event['night']} ---"
        case "dawn":
            return f"--- Day {event['day']} ---"
        case "phase" if event["phase"] == events.TALKING:
            return f"Talk, round {event['round']}."
        case "phase":
            return "Bidding opens." if event["phase"] == events.BIDDING else "Nominations open."
        case "died":
            return f"{who} died in the night." if event["at_night"] else f"{who} dies."
        case "lot":
            return f"The Djinn offers the {name_of(event['ability'])}'s ability today."
        case "said" | "whispered":
            return f'{who} {"says" if event.kind == "said" else "whispers"}: "{clue(event, names)}"'
        case "huddled":
            return f"{who} takes {names[event['listener']]} aside."
        case "shot":
            return f"{who} claims a Slayer's shot at {names[event['target']]}."
        case "nominated":
            return f"{who} nominates {names[event['nominee']]}."
        case "voted":
            return f"{who} votes {'yes' if event['yes'] else 'no'}."
        case "tallied":
            return _tally(event, names)
        case "executed":
            return f"{who} is executed."
        case "ended":
            return f"{TEAMS[event['winner']].capitalize()} wins."
        case "token":
            return f"{who} is shown the {name_of(event['character'])}: {TEAMS[event['evil']]}."
        case "learnt" | "learnt_by_lot":
            return f"{who} notes in secret: {clue(event, names)}."
        case "grimoire":
            return f"{who} reads the Grimoire: {entry(event, names)}."
        case "feared":
            return "The Fearmonger has chosen a new seat."
        case "sale":
            return _sale(event, who)
        case "became":
            return f"Storyteller: {who} is the {TEAMS[event['evil']]} {_role(event)}."
        case "killed":
            cause = CAUSES[event["cause"]]
            return f"Storyteller: {who} is killed by {_DEATHS.get(cause, cause)}."
    return ""


def entry(event: Event, names: Sequence[str]) -> str:
    """What the Grimoire says of one seat."""
    name = names[event["about"]]
    marks, hidden = ", ".join(marks_of(event["marks"])), event["character"] == cast.NONE
    token = f"{name}'s token is hidden" if hidden else f"{name} is the {_role(event)}"
    return f"{token} ({marks})" if marks else token


def _role(event: Event) -> str:
    character, shown = event["character"], event["shown"]
    same = shown in (character, cast.NONE)
    return name_of(character) + ("" if same else f", shown the {name_of(shown)}")
