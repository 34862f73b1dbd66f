"""Events and topics as sentences."""

from collections.abc import Sequence

from jinx_envs.engine import Event
from jinx_envs.games.clocktower.model import catalogue, events, parts, speech
from jinx_envs.games.clocktower.model.terms import BY_ABILITY, CAUSES, FEIGNED, NONE, members_of

TEAMS = ("good", "evil")

_DEATHS = {
    "own attack": "its own attack",
    "madness": "the Harpy, for breaking madness",
    "host lost": "the death of its host",
    "lapse": "the end of the ability that kept it alive",
}


def name_of(character: int) -> str:
    return catalogue.CHARACTERS[character].name


def marks_of(marks: int) -> list[str]:
    return [parts.MARKS[mark] for mark in members_of(marks)]


def _part(kind: int, value: int, names: Sequence[str], labels: Sequence[str] = ()) -> str:
    if labels:
        return labels[value]
    if kind in (parts.SEAT, parts.PLACE):
        return names[value]
    if kind == parts.ANSWER:
        return "Yes" if value else "No"
    if kind in (parts.MARK, parts.ADVICE):
        return parts.WORDS[value]
    return name_of(value) if kind >= parts.FIRST_CHARACTER_PART else str(value)


def phrase(topic: int, values: Sequence[int], names: Sequence[str]) -> str:
    """What a topic says. Parts that are still to come show as blanks."""
    row = catalogue.TOPICS[topic]
    words = [
        _part(kind, value, names, row.labels_of(place)) if value != NONE else "nobody"
        for place, (kind, value) in enumerate(zip(row.parts, values, strict=False))
    ]
    return row.says.format(*words, *["___"] * (len(row.parts) - len(words)))


def legend(topic: int, place: int) -> str:
    """What each number means as one part of a topic, or nothing if it is just a number."""
    labels = catalogue.TOPICS[topic].labels_of(place)
    return "; ".join(f"{number} = {label}" for number, label in enumerate(labels))


def clue(event: Event, names: Sequence[str]) -> str:
    """A clue or a speech, with the ability and the date that it is put down to."""
    topic = event["topic"]
    row, words = catalogue.TOPICS[topic], phrase(topic, [event[key] for key in "abc"], names)
    if topic in speech.STATEMENTS or row.public:
        return words
    if topic == speech.MY_BID:
        return f"{words} (day {event['date']})"
    source = "evil's briefing" if row.source == NONE else name_of(row.source)
    lot = " lot" if event.kind == "learnt_by_lot" else ""
    when = "day" if row.by_day else "night or day" if row.anytime else "night"
    return f"{words} ({source}{lot}, {when} {event['date']})"


def notice(event: Event, names: Sequence[str]) -> str:
    """What a clue asks of the seat that was told it."""
    row = catalogue.TOPICS[event["topic"]]
    values = zip(row.parts, (event[key] for key in "abc"), strict=False)
    return row.notice.format(*(_part(kind, value, names) for kind, value in values))


def _tally(event: Event, names: Sequence[str]) -> str:
    votes, block = event["votes"], event["block"]
    due = "Nobody is" if block == NONE else f"{names[block]} is"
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
        case "declared":
            return f'{who} declares: "{clue(event, names)}"'
        case "revived":
            return f"{who} lives again."
        case "raised":
            return f"Storyteller: {who} is brought back to life."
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
        case "announced":
            words = phrase(event["topic"], [event[key] for key in "abc"], names)
            return f"The Storyteller announces: {words}."
        case "empowered":
            return f"From now on {who} nominates twice a day, and has two votes."
        case "hushed":
            return f"Eyes are closed: the vote on {names[event['nominee']]} is secret."
        case "proxied":
            return f"Storyteller, for itself: {clue(event, names)}."
        case "sits":
            return f"Storyteller: {who} is the babysitter."
        case "sale":
            return _sale(event, who)
        case "became":
            return f"Storyteller: {who} is the {TEAMS[event['evil']]} {_role(event)}."
        case "killed" if event["cause"] >= BY_ABILITY:
            return f"Storyteller: {who} is killed by the {name_of(event['cause'] - BY_ABILITY)}."
        case "killed" if event["cause"] == FEIGNED:
            return f"Storyteller: {who} only seems to die."
        case "killed":
            cause = CAUSES[event["cause"]]
            return f"Storyteller: {who} is killed by {_DEATHS.get(cause, cause)}."
    return ""


def entry(event: Event, names: Sequence[str]) -> str:
    """What the Grimoire says of one seat."""
    name = names[event["about"]]
    marks, hidden = ", ".join(marks_of(event["marks"])), event["character"] == NONE
    token = f"{name}'s token is hidden" if hidden else f"{name} is the {_role(event)}"
    return f"{token} ({marks})" if marks else token


def _role(event: Event) -> str:
    character, shown = event["character"], event["shown"]
    same = shown in (character, NONE)
    return name_of(character) + ("" if same else f", shown the {name_of(shown)}")
