"""A round of the number game, from the draw to the payout."""

from jinx_envs.engine import (
    EVERYONE,
    NOBODY,
    Mask,
    all_seats,
    chance,
    draw,
    end,
    has,
    pay_winner,
    rule,
    seat_after,
    steps_to,
    tell,
)
from jinx_envs.games.guess import state as g
from jinx_envs.games.guess.state import MOVE, NUMBER, State
from jinx_envs.games.guess.steals import (
    NO_MOVE,
    NO_SEAT,
    forfeits,
    move_choices,
    read_move,
    settle_guesses,
)


@rule
def reset(s: State) -> None:
    s.last_winner = NO_SEAT
    _start_round(s)


@rule
def _start_round(s: State) -> None:
    now = s.now
    now.numbered = now.moved = 0
    for seat in range(s.players):
        now.number[seat], now.move[seat], now.target[seat] = 0, NO_MOVE, NO_SEAT
    s.stage = NUMBER
    now.secret = chance(s, g.SECRET, s.numbers)
    tell(s, EVERYONE, g.ROUND, s.round + 1)
    tell(s, NOBODY, g.DRAWN, s.low + now.secret)
    if s.open:
        s.turn = chance(s, g.FIRST_SEAT, s.players)
        for seat in range(s.players):
            s.order[seat] = steps_to(s.turn, seat, s.players)
        s.owed = 1 << s.turn
    else:
        s.order[0] = 0
        for seat in range(1, s.players):
            _join_order(s, seat, chance(s, g.ORDER, seat + 1))
        s.owed = all_seats(s.players)


@rule
def _join_order(s: State, seat: int, place: int) -> None:
    for earlier in range(seat):
        s.order[earlier] += 1 if s.order[earlier] >= place else 0
    s.order[seat] = place


@rule
def legal(s: State, seat: int, mask: Mask) -> None:
    if s.stage == NUMBER:
        mask[1 : 1 + s.numbers] = 1
    else:
        mask[1 + s.numbers : 1 + s.numbers + move_choices(s.tiers, s.players)] = 1


@rule
def _enter_move(s: State, seat: int, choice: int) -> None:
    move, steps = read_move(choice, s.tiers, s.players)
    s.now.move[seat] = move
    s.now.target[seat] = NO_SEAT if steps == NO_SEAT else seat_after(seat, steps, s.players)


@rule
def apply(s: State, seat: int, action: int) -> None:
    audience = EVERYONE if s.open else 1 << seat
    if s.stage == NUMBER:
        s.now.number[seat] = action - 1
        s.now.numbered |= 1 << seat
        tell(s, audience, g.GUESSED, seat, s.low + action - 1)
    else:
        _enter_move(s, seat, action - 1 - s.numbers)
        s.now.moved |= 1 << seat
        tell(s, audience, g.MOVED, seat, s.now.move[seat], s.now.target[seat])


@rule
def advance(s: State) -> None:
    if s.stage == NUMBER and s.tiers > 0:
        s.stage = MOVE
        s.owed = 1 << s.turn if s.open else all_seats(s.players)
    elif s.now.numbered != all_seats(s.players):
        s.stage = NUMBER
        s.turn = seat_after(s.turn, 1, s.players)
        s.owed = 1 << s.turn
    else:
        _reveal(s)
        s.round += 1
        if s.round == s.rounds:
            end(s)
        else:
            _start_round(s)


@rule
def _reveal(s: State) -> None:
    now, last = s.now, s.last
    length = settle_guesses(
        s.players, now.secret, now.number, s.order, now.move, now.target,
        s.rank, s.exact, s.holders, s.wins,
    )  # fmt: skip
    last.secret, last.numbered, last.moved = now.secret, now.numbered, now.moved
    for seat in range(s.players):
        last.number[seat] = now.number[seat]
        last.move[seat] = now.move[seat]
        last.target[seat] = now.target[seat]
        s.rank[seat] = 0  # it holds the hidden order
    s.last_winner, s.last_win = NO_SEAT, 0
    if length:
        s.last_winner, s.last_win = s.holders[length - 1], s.wins[length - 1]
        s.won[s.last_winner] += 1
        pay_winner(s, s.last_winner)
    if s.logging:
        _tell_story(s, length)


@rule
def _tell_story(s: State, length: int) -> None:
    now = s.now
    tell(s, EVERYONE, g.REVEALED, s.low + now.secret)
    for seat in range(s.players):
        out = 1 if forfeits(seat, now.move, now.target) else 0
        number = s.low + now.number[seat]
        tell(s, EVERYONE, g.ENTRY, seat, number, now.move[seat], now.target[seat], out)
    for link in range(length):
        holder = s.holders[link]
        victim = s.holders[link - 1] if link else NO_SEAT
        tell(s, EVERYONE, g.HELD, holder, s.wins[link], victim, s.exact[holder])
    tell(s, EVERYONE, g.RESULT, s.last_winner, s.last_win)


@rule
def redeal(s: State, seat: int) -> bool:
    if s.round == s.rounds:
        return True
    s.now.secret = draw(s, s.numbers)
    if s.open:
        return True
    s.order[0] = 0
    for other in range(1, s.players):
        _join_order(s, other, draw(s, other + 1))
    for other in range(s.players):
        if other != seat and has(s.now.numbered, other):
            s.now.number[other] = draw(s, s.numbers)
        if other != seat and has(s.now.moved, other):
            _enter_move(s, other, draw(s, move_choices(s.tiers, s.players)))
    return True
