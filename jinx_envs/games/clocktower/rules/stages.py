"""The game as a chain of stages, each followed by whatever it set off."""

from jinx_envs.engine import lowest_bit, rule, seat_after, truncate
from jinx_envs.engine.jit.intrinsics import prefetch_at
from jinx_envs.engine.state import PLAYING
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.messages import acknowledge
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.rules import auction, day, night, turns
from jinx_envs.games.clocktower.rules.deal import deal
from jinx_envs.games.clocktower.rules.resolution import settle
from jinx_envs.games.clocktower.view.actions import read_action


@rule
def reset(s: State) -> None:
    s.lot = s.winner = s.block = s.executed = s.executed_dead = NONE
    deal(s)


@rule
def apply(s: State, seat: int, action: int) -> None:
    prompt = s.views.asking[seat, events.PROMPT]
    verb, value = read_action(s.plan, seat, action)
    acknowledge(s, seat, verb, value)
    if prompt == events.TO_VOTE:
        day.vote(s, seat, value)
    elif prompt == events.TO_BID:
        s.bid[seat] = value
    else:
        turns.take(s, seat, prompt, verb, value)


@rule
def _run_stage(s: State) -> None:
    stage = s.stage
    if stage == g.VOTE:
        day.call_vote(s)
    elif stage == g.WAKE:
        night.wake(s)
    elif stage == g.ACT:
        night.act(s)
    elif stage == g.TALK:
        day.talk(s)
    elif stage == g.SPEAK:
        turns.speak(s)
    elif stage == g.SHOOT:
        day.shoot(s)
    elif stage == g.AUCTION:
        auction.open_bids(s)
    elif stage == g.SALE:
        auction.sell(s)
    elif stage == g.FLOOR:
        day.open_floor(s)
    elif stage == g.NOMINATE:
        day.nominate(s)
    elif stage == g.CLOSE:
        day.close(s)
    elif stage == g.EXECUTE:
        day.execute(s)
    elif stage == g.DUSK:
        day.dusk(s)
    elif stage == g.DAWN:
        night.dawn(s)
        day.daybreak(s)
    elif stage == g.WELCOME:
        s.stage = g.NIGHTFALL  # the deal is settled before anyone wakes
    elif s.day == s.plan.max_days:
        truncate(s)
    else:
        night.nightfall(s)


@rule
def advance(s: State) -> None:
    s.beats_left = max(s.beats_left - 1, 0)
    while not s.beats_left and s.status == PLAYING:
        _run_stage(s)
        if s.unsettled:
            settle(s)
    s.owed = s.asked if s.status == PLAYING else 0
    s.asked = 0


@rule
def redeal(s: State, seat: int) -> bool:
    """Drawing a world that fits all that a seat has heard is the game's whole puzzle."""
    return False


@rule
def anticipate(s: State) -> None:
    views, plan, rest = s.views, s.plan, s.owed & (s.owed - 1)
    if not rest:  # the beat will end, and the Grimoire be consulted
        for line in range(-64, 768, 64):
            prefetch_at(s.character, line)
    for line in range(0, 6 * s.players + 15, 16):
        prefetch_at(views.asking, line)
    for line in range(0, s.players * plan.words + 15, 16):
        prefetch_at(views.bits, line)
    # Whoever still owes a decision is next; else the next voter, or the first seat.
    seat = seat_after(lowest_bit(s.owed | 1 << g.SEATS), 1, s.players) if s.stage == g.VOTE else 0
    seat = lowest_bit(rest) if rest else seat
    for line in range(0, plan.number_count + 63, 64):
        prefetch_at(views.numbers, seat * plan.number_count + line)
