"""A puzzle as one seat's view: its solution is played again, with all the claims made aloud."""

from collections import defaultdict, deque

from jinx_envs import Table
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.model import events, parts
from puzzles.driver import replay

ROUNDS = 8


def _word(part, value, names):
    """The action that gives this value for this part of a report, or None if it cannot."""
    if parts.is_seat(part):
        return f"choose {value}" if value in names else None
    if part == parts.ANSWER:
        return value if value in ("yes", "no") else None
    if part >= parts.FIRST_CHARACTER_PART:
        known = cast.NUMBERS.get(value, cast.NONE)
        fits = cast.is_a(known, parts.TYPES_OF_PART[part])
        return f"name {cast.CHARACTERS[known].name}" if fits else None
    return f"number {value}" if value.isdigit() else None


def _report(game, report, names, today):
    for topic in map(topics.TOPICS.get, game.reports):
        asked = not report.question or report.question[0] == f"ask {topic.name}"
        if topic.source != cast.NUMBERS[report.ability] or not asked:
            continue
        values, words = list(report.values), [f"report {topic.name}"]
        for part in topic.parts:
            fitting = [each for each in values if _word(part, each, names)][:1]
            words += [_word(part, values.pop(values.index(each)), names) for each in fitting]
        if not values and len(words) == 1 + len(topic.parts):
            return words + [f"number {report.time.number}"] * (today > 1)
    raise NotImplementedError(f"a report of {report.ability}: {report.values}")


def view_of(puzzle, solution):
    """The game, and what "You" has seen when the puzzle's story ends."""
    silent = replay(puzzle, solution)
    game, names, today = silent.game, puzzle.names, puzzle.last_day
    table = Table(game.name, names=names, **game.options.as_dict() | {"talk_rounds": ROUNDS})
    moves, speeches = defaultdict(deque), defaultdict(deque)
    for seat, action in silent.decisions:
        moves[seat].append(action)
    for seat, character in puzzle.claimed.items():
        speeches[seat].append(f"claim {cast.CHARACTERS[cast.NUMBERS[character]].name}")
    for report in puzzle.reports:
        speeches[report.seat] += _report(game, report, names, today)
    dealt = [(kind, answer) for at, kind, answer in silent.presets if at < 0]
    fixed = {kind for kind, _ in dealt} | set(
        map(game.chances.index, ("deal", *game.guide.implied))
    )
    table.deal(0, dealt + [(k, answer) for k, _, answer in silent.chances() if k not in fixed])
    while any(moves.values()) or any(speeches.values()) or _talking(table):
        seat = table.seat
        if not _talking(table):
            table.play(seat, moves[seat].popleft())
        elif speeches[seat] and table.true_state.day == today:
            table.play(seat, game.parse_action(seat, speeches[seat].popleft(), names))
        else:
            table.play(seat, game.parse_action(seat, "pass"))
    return table.game, table.view(puzzle.seat("You"))


def _talking(table):
    phase = table.game.layout.split(table.observe(0)[0])["phase"]
    return bool(phase[events.TALKING])


def deals(found, puzzle):
    """Each distinct seating among some worlds, as the puzzle's solutions give them."""
    seatings = {}
    for row, deal in enumerate(found.particles.deals):
        seatings.setdefault(deal.tobytes(), row)
    for row in seatings.values():
        first = [e for e in found.table(row).history(None) if e.kind == "became"]
        roles = (cast.CHARACTERS[event["character"]].id for event in first)
        yield dict(zip(puzzle.names, roles, strict=False))
