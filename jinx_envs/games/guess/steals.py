"""The moves, and how they pass a win from holder to holder. It serves any base game."""

from jinx_envs.engine import Ints, rule

# Odd moves attack and even ones shield. With `tiers=t` the moves below 2 * t are in play.
MOVES = (
    *("no move", "jinx", "shield", "meta jinx"),
    *("meta shield", "mega jinx", "mega shield", "dragon jinx"),
)
NO_MOVE = 0
FORFEIT = -1  # two moves or two targets, which only people can submit
WINS = ("normal", "jinx", "meta_jinx", "mega_jinx", "dragon_jinx")
MAX_CHAIN = 6  # the best player, one broken shield and four steals
NO_SEAT = -1


@rule
def attack_tier(move: int) -> int:
    return (move + 1) >> 1 if move & 1 else 0


@rule
def shield_tier(move: int) -> int:
    return 0 if move & 1 else move >> 1


@rule
def forfeits(player: int, move: Ints, target: Ints) -> bool:
    return move[player] == FORFEIT or (attack_tier(move[player]) > 0 and target[player] == player)


@rule
def settle(
    count: int, rank: Ints, immune: Ints, move: Ints, target: Ints, holders: Ints, wins: Ints
) -> int:
    """Follow the win among `count` players, and return how many times it was held.

    `rank` orders the players, lowest first, with ties already broken. Each holder in turn goes
    into `holders`, and the tier of its win into `wins`; the last is the winner.
    """
    holder = NO_SEAT
    for player in range(count):
        if not forfeits(player, move, target) and (holder < 0 or rank[player] < rank[holder]):
            holder = player
    length = tier = 0
    while holder != NO_SEAT:
        holders[length], wins[length] = holder, tier
        length += 1
        if immune[holder]:
            break
        # A thief made an attack, so it has no shield: only the first holder can have one.
        shield = shield_tier(move[holder])
        needed = shield + 1 if shield else tier + 1
        thief = NO_SEAT
        for player in range(count):
            aimed = target[player] == holder and attack_tier(move[player]) == needed
            if aimed and (thief < 0 or rank[player] < rank[thief]):
                thief = player
        holder, tier = thief, 0 if shield else needed
    return length


@rule
def settle_guesses(
    count: int,
    secret: int,
    number: Ints,
    order: Ints,
    move: Ints,
    target: Ints,
    rank: Ints,
    exact: Ints,
    holders: Ints,
    wins: Ints,
) -> int:
    """`settle` for the number game. `order` breaks ties; `rank` and `exact` are filled in."""
    for player in range(count):
        rank[player] = abs(number[player] - secret) * count + order[player]
        exact[player] = 1 if number[player] == secret else 0
    return settle(count, rank, exact, move, target, holders, wins)


@rule
def move_choices(tiers: int, players: int) -> int:
    """How many ways there are to move: not at all, each shield, and each attack on each seat."""
    return tiers + tiers * players


@rule
def read_move(choice: int, tiers: int, players: int) -> tuple[int, int]:
    """One of the `move_choices` as its move and its target, counted clockwise from the mover."""
    if choice < tiers:
        return 2 * choice, NO_SEAT
    steps, move = choice - tiers, 1
    while steps >= players:
        steps, move = steps - players, move + 2
    return move, steps
