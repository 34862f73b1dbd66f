"""Moves that take several decisions, described so that a model can make one in a single reply."""

from bisect import bisect_right
from collections.abc import Sequence

from jinx_envs.engine import Event, View
from jinx_envs.games.clocktower.display.town_square import Square
from jinx_envs.games.clocktower.display.wording import legend
from jinx_envs.games.clocktower.model import catalogue, events, parts
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import TopicId

_BLANKS = {
    parts.SEAT: "seat",
    parts.PLACE: "seat",
    parts.COUNT: "number",
    parts.ANSWER: "yes/no",
    parts.MARK: "word",
    parts.ADVICE: "word",
    parts.PART_NAMES.index("good"): "good character",
    parts.PART_NAMES.index("evil"): "evil character",
}
_JOINING = """\
Make a whole move in one reply, with commas between its steps: "whisper SEAT, claim CHARACTER", or \
"choose SEAT, choose SEAT" where an ability takes two. After a topic below, give what fills each \
of its blanks, by number, and after a report also the number of the night or day that it is from. \
You are asked for any step that you leave out."""


def verb_of(first_actions: Sequence[int], action: int) -> tuple[int, int]:
    """An action's verb, and its place among that verb's actions."""
    verb = bisect_right(first_actions, action) - 1
    return verb, action - first_actions[verb]


def asked(view: View) -> Event | None:
    """What the seat has to decide now."""
    latest = (event for event in reversed(view.events) if event.kind == "asked")
    return next(latest, None) if view.deciding else None


def continues(view: View) -> bool:
    return (request := asked(view)) is not None and request["prompt"] > events.TO_WAKE


def labels(view: View) -> Sequence[str]:
    """What each number means in the part that the seat is asked for, if it has labels."""
    request = asked(view)
    if request is None or request["prompt"] not in (events.TO_WAKE, events.TO_NUMBER):
        return ()
    return catalogue.TOPICS[request["topic"]].labels_of(len(Square(view).parts))


def steps_after(setup: Setup, first_actions: Sequence[int], view: View, action: int) -> int:
    (verb, place), request = verb_of(first_actions, action), asked(view)
    if verb == events.WHISPER:
        return parts.MAX_PARTS + 2
    if verb == events.REPORT:
        return len(catalogue.TOPICS[setup.reports[place]].parts) + 1
    if verb in (events.ASK, events.DECLARE):
        topics = setup.questions if verb == events.ASK else setup.declarations
        return catalogue.TOPICS[topics[place]].picks
    if request is None or not events.NO <= verb <= events.WORD:
        return 0
    if request["prompt"] == events.TO_WAKE:
        return catalogue.TOPICS[request["topic"]].picks - 1
    return parts.MAX_PARTS if events.TO_SEAT <= request["prompt"] < events.TO_WHEN else 0


def _form(topic: TopicId) -> str:
    row = catalogue.TOPICS[topic]
    kinds = [_BLANKS.get(kind, parts.PART_NAMES[kind]) for kind in row.parts]
    for place in range(len(kinds)):
        kinds[place] += f": {legend(topic, place)}" if row.labels_of(place) else ""
    return f"  {row.name}: {row.says.format(*(f'[{n} {k}]' for n, k in enumerate(kinds, 1)))}"


def how_to_join(setup: Setup, talk_rounds: int) -> str:
    topics = [*(setup.reports if talk_rounds else ()), *setup.questions, *setup.declarations]
    return "\n".join([_JOINING, *map(_form, dict.fromkeys(topics))])
