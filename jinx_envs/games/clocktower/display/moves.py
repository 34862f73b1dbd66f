"""A seat's own moves in words, each whole, however many decisions it took."""

from collections.abc import Sequence

from jinx_envs.engine import Event
from jinx_envs.engine.narration import Move
from jinx_envs.games.clocktower.display.wording import clue, name_of, phrase
from jinx_envs.games.clocktower.model import catalogue, events, speech


def _words(chosen: Sequence[Event], clues: Sequence[Event], names: Sequence[str]) -> str:
    """What a statement, a question or a declaration says."""
    if not chosen:
        return "___"
    verb, (topic, *values) = chosen[0]["verb"], [step["value"] for step in chosen]
    if verb == events.SHARE:
        return clue(clues[-1 - topic], names)
    if events.CLAIM <= verb <= events.PROMISE:
        return phrase(speech.CLAIM + verb - events.CLAIM, [topic], names)
    row = catalogue.TOPICS[topic]
    dates = "".join(f", {'day' if row.by_day else 'night'} {n}" for n in values[len(row.parts) :])
    source = "" if verb != events.REPORT or row.source < 0 else name_of(row.source)
    note = f"{source}{dates}".removeprefix(", ")
    return phrase(topic, values, names) + (f" ({note})" if note else "")


def _deed(
    asked: Event,
    chosen: Sequence[Event],
    clues: Sequence[Event],
    nominee: str,
    names: Sequence[str],
) -> str:
    verb, value = chosen[0]["verb"], chosen[0]["value"]
    if asked["prompt"] == events.TO_WAKE:
        # Not "Ada (Monk)", which reads as what Ada is.
        ability = f"the {name_of(catalogue.TOPICS[asked['topic']].source)}'s ability"
        if verb == events.PASS:
            return f"pass on {ability}"
        if verb not in (events.CHOOSE, events.NAME):
            return f'answer "{phrase(asked["topic"], [value], names)}", for {ability}'
        picks = [
            names[c["value"]] if c["verb"] == events.CHOOSE else name_of(c["value"]) for c in chosen
        ]
        return f"choose {' and '.join(picks)}, for {ability}"
    match verb:
        case events.PASS:
            return "pass"
        case events.YES | events.NO:
            return f"vote {events.VERBS[verb]} on executing {nominee}"
        case events.BID:
            return f"bid {value}"
        case events.NOMINATE | events.SHOOT:
            return f"{events.VERBS[verb]} {names[value]}"
        case events.WHISPER:
            return f'whisper to {names[value]}: "{_words(chosen[1:], clues, names)}"'
    manner = {events.ASK: "ask in private", events.DECLARE: "declare"}.get(verb, "say")
    return f'{manner}: "{_words(chosen, clues, names)}"'


def moves_of(told: Sequence[Event], names: Sequence[str]) -> list[Move]:
    """`told` is all that one seat was told."""
    moves: list[Move] = []
    clues: list[Event] = []
    chosen: list[Event] = []
    time, nominee, asked = "", "", told[0]
    for event in told:
        if event.kind in ("night", "dawn"):
            time = event.text.strip("- ")
        elif event.kind == "nominated":
            nominee = names[event["nominee"]]
        elif event.kind in ("learnt", "learnt_by_lot", "announced"):
            clues.append(event)
        elif event.kind == "asked" and event["prompt"] <= events.TO_WAKE:
            asked, chosen = event, []
        elif event.kind == "chose":
            del moves[len(moves) - bool(chosen) :]  # its first steps, now with one more
            chosen.append(event)
            moves.append(Move(time, _deed(asked, chosen, clues, nominee, names), len(chosen)))
    return moves
