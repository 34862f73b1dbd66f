"""The number game's strangers: where each likes to guess, which move it makes, and at whom."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import from_dtype, types
from numpy.typing import NDArray

from jinx_agents.strangers.styles import Stranger, Styles, Trait, record_of
from jinx_envs.engine import Floats, rule
from jinx_envs.engine.jit.program import Program, announcing
from jinx_envs.games.guess import Guess
from jinx_envs.games.guess.steals import NO_SEAT, attack_tier, move_choices, read_move, shield_tier

TRAITS = {
    "centre": Trait((0.45, 0.55), 0, 1, "where it guesses, from 0 at `low` to 1 at `high`"),
    "spread": Trait((0.2, 0.4), 0, 1, "how far its guesses stray"),
    "split": Trait(0, 0, 0.5, "how far to either side of the centre it aims"),
    "round_numbers": Trait(0, 0, 100, "extra weight on multiples of 10"),
    "gap": Trait((0.3, 0.8), 0, 1, "the chance that it takes the widest gap among open entries"),
    "recall": Trait(0, 0, 1, "the same, among the last round's entries"),
    "chase": Trait(0, -1, 1, "how far the centre moves to the last secret, or away"),
    "habit": Trait(0, 0, 1, "the chance that it repeats its last number"),
    "shield": Trait((0.2, 0.6), 0, 10, "the weight of a shield, where a Jinx has 1"),
    "idle": Trait((0, 0.05), 0, 10, "the weight of making no move"),
    "escalation": Trait((0.3, 0.7), 0, 10, "the weight of each tier, against the one below"),
    "hedge": Trait(0, -0.9, 0.9, "how much a central number makes it shield, not attack"),
    "lean": Trait((-0.3, 0.3), -0.9, 0.9, "how much it aims at the seats just after its own"),
    "across": Trait(0, -0.9, 10, "extra weight on the seats farthest from it"),
    "grudge": Trait(0, -0.9, 10, "extra weight on the last round's winner"),
    "aim": Trait((0.3, 0.8), 0, 1, "the chance of the right attack on the best open entry"),
}
PRACTICE: Styles = {
    "balanced": {},
    "middler": {"spread": (0.05, 0.2), "shield": (0.6, 1.5)},
    "roamer": {"spread": (0.4, 0.6), "shield": (0.05, 0.3), "gap": (0, 0.4)},
    "low guesser": {"centre": (0.25, 0.4), "spread": (0.1, 0.25), "habit": (0, 0.5)},
    "high guesser": {"centre": (0.6, 0.75), "spread": (0.1, 0.25), "habit": (0, 0.5)},
    "thief": {"shield": (0, 0.1), "escalation": (0.1, 0.4), "grudge": (0, 4), "aim": (0.7, 1)},
    "turtle": {"shield": (1.5, 4), "aim": (0, 0.4)},
    "schemer": {"escalation": (0.8, 1.5), "gap": (0.8, 1), "recall": (0.2, 0.7)},
}
_NEARLY = 0.95  # of the widest gap is as good


@rule
def _scale(weights: Floats, share: float) -> None:
    total = 0.0
    for weight in weights:
        total += weight
    factor = share / total
    for i in range(len(weights)):
        weights[i] *= factor


@rule
def _ground(at: float, entered: Floats, number: Floats, skipped: int) -> float:
    """The share of secrets that are closest to `at`, among the rivals' entries but `skipped`."""
    left, right = 0.0, 1.0
    for rival in range(1, len(entered)):
        if entered[rival] and rival != skipped:
            middle = (at + number[rival]) / 2
            if abs(at - number[rival]) < 1e-6:
                return 0.0
            left = max(left, middle) if number[rival] < at else left
            right = min(right, middle) if number[rival] > at else right
    return right - left


@rule
def _has_rivals(entered: Floats) -> bool:
    for rival in range(1, len(entered)):
        if entered[rival]:
            return True
    return False


@rule
def _mix_in_gaps(share: float, entered: Floats, number: Floats, out: Floats) -> None:
    step, widest, count = 1 / max(len(out) - 1, 1), 0.0, 0
    for i in range(len(out)):
        widest = max(widest, _ground(i * step, entered, number, NO_SEAT))
    for i in range(len(out)):
        count += 1 if _ground(i * step, entered, number, NO_SEAT) >= _NEARLY * widest else 0
    for i in range(len(out)):
        wide = _ground(i * step, entered, number, NO_SEAT) >= _NEARLY * widest
        out[i] = out[i] * (1 - share) + (share / count if wide else 0.0)


@rule
def _weigh_liked(style: Any, centre: float, low: int, out: Floats) -> None:
    """A hump on either side of the centre, wide enough to hold a number."""
    last = len(out) - 1
    middle, split = centre * last, min(style.split, max(centre, 1 - centre)) * last
    slope = 1 / (style.spread * last + 1)
    for i in range(len(out)):
        away = (abs(i - middle) - split) * slope
        out[i] = max(1 - away * away, 0.0)
    for i in range(-low % 10, len(out), 10):
        out[i] *= 1 + style.round_numbers
    _scale(out, 1.0)


@rule
def _weigh_number(style: Any, now: Any, last: Any, secret: float, low: int, out: Floats) -> None:
    later = last[0][0] > 0  # than the first round
    centre = style.centre + (style.chase * (secret - style.centre) if later else 0.0)
    _weigh_liked(style, min(max(centre, 0.0), 1.0), low, out)
    if later:
        _scale(out, 1.0 - style.habit)
        out[min(max(round(last[1][0] * (len(out) - 1)), 0), len(out) - 1)] += style.habit
    if _has_rivals(now[0]):
        _mix_in_gaps(style.gap, now[0], now[1], out)
    elif later and style.recall > 0:
        _mix_in_gaps(style.recall, last[0], last[1], out)


@rule
def _liking(style: Any, target: int, winner: Floats) -> float:
    """How much it likes to attack the seat this many steps on."""
    side = 1 - 2 * (target - 1) / (len(winner) - 2) if len(winner) > 2 else 0.0
    far = 1 + style.across * (1 - abs(side))
    return (1 + style.lean * side) * far * (1 + style.grudge * winner[target])


@rule
def _leader(entered: Floats, number: Floats) -> int:
    """The rival whose open entry is closest to the most secrets."""
    leader, most = NO_SEAT, -1.0
    for rival in range(1, len(entered)):
        ground = _ground(number[rival], entered, number, rival)
        if entered[rival] and ground > most:
            leader, most = rival, ground
    return leader


@rule
def _weigh_move(style: Any, now: Any, moves: Any, winner: Floats, out: Floats) -> None:
    players, tiers = len(winner), moves.shape[1] // 2
    central = style.hedge * (1 - 2 * min(4 * abs(now[1][0] - 0.5), 1.0))
    likings = 0.0
    for target in range(1, players):
        likings += _liking(style, target, winner)
    leader, needed, steal = _leader(now[0], now[1]), 1, -1
    for move in range(2 * tiers if leader != NO_SEAT else 0):
        needed += shield_tier(move) if moves[leader, move] else 0
    for choice in range(move_choices(tiers, players)):
        move, target = read_move(choice, tiers, players)
        weight = 1.0
        for _ in range(1, attack_tier(move) + shield_tier(move)):
            weight *= style.escalation
        if target == NO_SEAT:
            out[choice] = weight * style.shield * (1 + central) if move else style.idle
        elif target:  # an attack on itself would forfeit the round
            out[choice] = weight * (1 - central) * _liking(style, target, winner) / likings
            steal = choice if target == leader and attack_tier(move) == needed else steal
    _scale(out, 1.0 if steal < 0 else 1.0 - style.aim)
    if steal >= 0:
        out[steal] += style.aim


@rule
def _weigh(
    styles: Any, stage: Any, entered: Any, number: Any, moves: Any, last_entered: Any,
    last_number: Any, secret: Any, winner: Any, low: int, numbers: int, out: Any,
) -> None:  # fmt: skip
    for i in range(len(styles)):
        now, last = (entered[i], number[i]), (last_entered[i], last_number[i])
        if stage[i, 1] and moves.shape[2]:
            _weigh_move(styles[i], now, moves[i], winner[i], out[i, 1 + numbers :])
        else:
            _weigh_number(styles[i], now, last, secret[i, 0], low, out[i, 1 : 1 + numbers])


@cache
def _compiled() -> Callable[..., None]:
    rows, record = types.float32[:, :], record_of(TRAITS)
    seen = (rows, rows, rows, types.float32[:, :, :], rows, rows, rows, rows)
    signature = (from_dtype(record)[::1], *seen, types.int64, types.int64, types.float32[:, ::1])
    program = Program("guess_strangers", {"weigh": _weigh}, salt=str(record), inline=False)
    with announcing("the strangers of guess"):
        return program.compile({"weigh": signature})["weigh"]


class GuessStranger(Stranger[Guess]):
    traits, practice = TRAITS, PRACTICE

    def weigh(self, styles: NDArray[Any], observation: Floats, out: Floats) -> None:
        seen = self.game.layout.split(observation)
        now = (seen[name] for name in ("stage", "entered", "number", "move"))
        last = (seen[f"last_{name}"] for name in ("entered", "number", "secret", "winner"))
        _compiled()(styles, *now, *last, self.game.options.low, self.game.options.numbers, out)


make = GuessStranger
