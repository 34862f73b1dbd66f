from jinx_envs.engine import all_seats, count_bits, draw, nth_bit, rule
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import others, team_of
from jinx_envs.games.clocktower.mechanics.information import inverted, reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_evil, possible_teams
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EVIL, EXPERIMENTAL, TOWNSFOLK, Seat, SeatSet, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

NOBLE = declare.character(
    27,
    "Noble",
    TOWNSFOLK,
    EXPERIMENTAL,
    "On its first night it is shown three seats, of which exactly one is evil.",
    lot=True,
)
TRIO = declare.topic(NOBLE, "seat seat seat", "exactly one of {0}, {1} and {2} is evil")
MEMBER = kinds.kind(
    "noble_triple",
    "number",
    about="Each of a Noble's three seats; one evil and two good, without the Noble.",
)


@rule
def _true_pool(s: State, evil: SeatSet, rest: SeatSet, trio: SeatSet) -> SeatSet:
    """Where a true trio's next seat is drawn from: one evil seat, and then two good ones."""
    fitting = all_seats(s.players) & ~evil & ~trio if trio else evil
    return choices.prefer(fitting & rest, choices.prefer(fitting, rest & ~trio))


@rule
def _draw_trio(s: State, evil: SeatSet, rest: SeatSet, true: bool) -> SeatSet:
    trio = 0
    for _ in range(100):
        trio = 0
        for _ in range(3):
            trio |= 1 << choices.pick(s, _true_pool(s, evil, rest, trio) if true else rest & ~trio)
        if true or count_bits(trio & s.evil) != 1:
            break
    return trio


@rule
def _weigh(s: State, evil: SeatSet, rest: SeatSet, truthful: float, chosen: SeatSet) -> None:
    """The odds of each seat being in the drawn trio along with `chosen`."""
    n, false_orders = s.players, 0
    for seat in range(n):
        s.weights[seat] = 0.0
    for counting in (True, False):
        for order in range(n**3):
            first, second, third = order % n, order // n % n, order // n // n
            trio = 1 << first | 1 << second | 1 << third
            false = count_bits(trio & rest) == 3 and count_bits(trio & s.evil) != 1
            false_orders += 1 if counting and false else 0
            if counting or count_bits(trio) < 3 or chosen & ~trio:
                continue
            weight = truthful * choices.share(_true_pool(s, evil, rest, 0), first)
            weight *= choices.share(_true_pool(s, evil, rest, 1 << first), second)
            weight *= choices.share(_true_pool(s, evil, rest, trio & ~(1 << third)), third)
            weight += (1 - truthful) / false_orders if false else 0.0
            for seat in (first, second, third):
                s.weights[seat] += weight


@rule
def _can_join(s: State, must: SeatSet, may: SeatSet, chosen: SeatSet, true: bool) -> SeatSet:
    """The seats that leave `chosen` on the way to a trio that is true, or else is not."""
    seats = 0
    for seat in range(s.players):
        for second in range(s.players):
            for third in range(second + 1):
                trio = chosen | 1 << seat | 1 << second | 1 << third
                fits = count_bits(trio & must) <= 1 and trio & may != 0
                seats |= 1 << seat if count_bits(trio) == 3 and fits == true else 0
    return seats & ~chosen


@declare.night(NOBLE, first=64, other=82.5, when=ONCE)
def act(s: State, use: Use) -> None:
    rest, true, false = others(s, use), reliable(s, use), inverted(s, use)
    must = may = evil = chosen = 0
    for seat in range(s.players):
        teams = 1 << team_of(s, seat) if false else possible_teams(s, seat)
        must |= 1 << seat if teams == 1 << EVIL else 0
        may |= (teams >> EVIL) << seat
        evil |= counts_evil(s, seat, true) << seat
    evil = choices.prefer(evil, may)
    drawn = _draw_trio(s, evil, rest, true or not (false or draw(s, 4)))
    for _ in range(3):
        legal = _can_join(s, must, may, chosen, true) if true or false else 0
        legal = choices.prefer(legal, all_seats(s.players) & ~chosen)
        if s.preset_count:
            _weigh(s, evil, rest, 1.0 if true else 0.0 if false else 0.25, chosen)
        seat = choices.pick(s, choices.prefer(legal & drawn, legal))
        chosen |= 1 << choices.choose_drawn(s, MEMBER, legal, seat)
    information.checked(s, use, count_bits(chosen & s.evil), 1 << 1)
    learn(s, use, TRIO, nth_bit(chosen, 0), nth_bit(chosen, 1), nth_bit(chosen, 2))


@meaning.true(TRIO)
def just_one_is_evil(truth: meaning.Truth, *seats: Seat) -> bool:
    return sum(map(truth.evil, seats)) == 1
