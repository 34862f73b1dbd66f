"""A match of the board game. The house variant differs only in what happens around a roll."""

from jinx_envs.engine import (
    EVERYONE,
    Mask,
    all_seats,
    chance,
    count_bits,
    end,
    has,
    nth_bit,
    pay_winner,
    rule,
    seat_after,
    tell,
    truncate,
)
from jinx_envs.games.dice import state as d
from jinx_envs.games.dice.board import LINE, bumped, column_of, land, row_of, square_at, swapped
from jinx_envs.games.dice.state import NO_SEAT, PLACE, REROLL, SWAP, State


@rule
def _throw(s: State, kind: int) -> int:
    """Both dice, as the square that they pick."""
    number = chance(s, kind, s.size * s.size)
    # A constant divisor compiles to a multiplication.
    white = number // 6 if s.size == 6 else number // s.size
    return square_at(white, number - white * s.size)


@rule
def _first_seat(s: State) -> int:
    leaders, rolls = all_seats(s.players), 0
    while count_bits(leaders) > 1:
        rolls += count_bits(leaders)
        if rolls > d.MAX_OPENING_ROLLS:
            # A step's events are bounded. A lot gives each leader the same chance as rolling on.
            return nth_bit(leaders, chance(s, d.LOT, count_bits(leaders)))
        rolling, best = leaders, 0
        for seat in range(s.players):
            if has(rolling, seat):
                square = _throw(s, d.OPENING_DICE)
                white, black = row_of(square) + 1, column_of(square) + 1
                tell(s, EVERYONE, d.OPENED, seat, white, black)
                if white + black > best:
                    leaders, best = 0, white + black
                if white + black == best:
                    leaders |= 1 << seat
    return nth_bit(leaders, 0)


@rule
def reset(s: State) -> None:
    s.turn = _first_seat(s)
    _start_round(s)
    _start_turn(s)


@rule
def _start_round(s: State) -> None:
    for seat in range(s.players):
        s.board[seat] = 0
    s.rerolls = all_seats(s.players) if s.choice else 0
    s.round += 1
    tell(s, EVERYONE, d.ROUND, s.round, s.turn)


@rule
def _start_turn(s: State) -> None:
    if s.choice:
        _roll(s, 0)
    s.owed = 1 << s.turn


@rule
def _roll(s: State, again: int) -> None:
    s.rolled = _throw(s, d.DICE)
    tell(s, EVERYONE, d.ROLLED, s.turn, row_of(s.rolled) + 1, column_of(s.rolled) + 1, again)


@rule
def legal(s: State, seat: int, mask: Mask) -> None:
    mask[PLACE] = 1  # which is also ROLL
    if s.choice:
        mask[SWAP] = swapped(s.rolled) != s.rolled
        mask[REROLL] = has(s.rerolls, seat)


@rule
def apply(s: State, seat: int, action: int) -> None:
    s.action = action


@rule
def advance(s: State) -> None:
    seat, action = s.turn, s.action
    s.action = 0
    if action == REROLL:
        s.rerolls &= ~(1 << seat)
        _roll(s, 1)
        s.owed = 1 << seat
        return
    if not s.choice:
        _roll(s, 0)
    won = _move(s, seat, swapped(s.rolled) if action == SWAP else s.rolled) == LINE
    s.turns += 1
    if won:
        s.won[seat] += 1
        tell(s, EVERYONE, d.WON_ROUND, seat, s.won[seat])
        if s.won[seat] == s.rounds_to_win:
            tell(s, EVERYONE, d.WON_MATCH, seat)
            pay_winner(s, seat)
            end(s)
            return
    if won:
        _start_round(s)
    else:
        s.turn = seat_after(seat, 1, s.players)
    # Before truncating too, so that the last observation is one a critic can value.
    _start_turn(s)
    if s.turns == s.max_turns:
        truncate(s)


@rule
def _move(s: State, seat: int, square: int) -> int:
    mine, outcome = land(s.board[seat], square, s.pieces)
    if s.logging:
        _tell_landing(s, seat, square, outcome)
    for other in range(s.players):
        s.board[other] = bumped(s.board[other], square)
    s.board[seat] = mine
    return outcome


@rule
def _tell_landing(s: State, seat: int, square: int, outcome: int) -> None:
    victim = NO_SEAT
    for other in range(s.players):
        if other != seat and has(s.board[other], square):
            victim = other
    row, column, swap = row_of(square) + 1, column_of(square) + 1, 1 if square != s.rolled else 0
    tell(s, EVERYONE, d.LANDED, seat, row, column, swap, victim, outcome)
