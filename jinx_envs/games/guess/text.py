"""The number game in words."""

from collections.abc import Sequence

from jinx_envs.engine import Event
from jinx_envs.games.guess.options import GuessOptions
from jinx_envs.games.guess.steals import MOVES, NO_SEAT, WINS, move_choices, read_move


def move_name(move: int, target: int, names: Sequence[str]) -> str:
    return MOVES[move] if target == NO_SEAT else f"{MOVES[move]} {names[target]}"


def move_names(tiers: int, around: Sequence[str]) -> list[str]:
    choices = range(move_choices(tiers, len(around)))
    return [move_name(*read_move(choice, tiers, len(around)), around) for choice in choices]


def win_name(tier: int) -> str:
    return f"{WINS[tier].replace('_', ' ').title()} Win"


def steal_sentence(thief: str, victim: str, tier: int) -> str:
    if tier == 0:
        return f"{thief} breaks the shield of {victim} and takes the Normal Win."
    return f"{thief} steals it from {victim}: a {win_name(tier)}."


def describe(event: Event, names: Sequence[str]) -> str:
    match event.kind:
        case "round":
            return f"Round {event['round']}."
        case "drawn":
            return f"The host draws {event['secret']} in secret."
        case "guessed":
            return f"{names[event['seat']]} guesses {event['number']}."
        case "moved":
            move = move_name(event["move"], event["target"], names)
            return f"{names[event['seat']]} plays: {move}."
        case "revealed":
            return f"The secret was {event['secret']}."
        case "entry":
            move = f", {move_name(event['move'], event['target'], names)}" if event["move"] else ""
            forfeit = " (forfeits)" if event["forfeit"] else ""
            return f"  {names[event['seat']]}: {event['number']}{move}{forfeit}"
        case "held" if event["victim"] != NO_SEAT:
            return steal_sentence(names[event["seat"]], names[event["victim"]], event["win"])
        case "held" if event["exact"]:
            return f"{names[event['seat']]} is exactly right, so nobody can steal the win."
        case "held":
            return f"{names[event['seat']]} is closest and holds a Normal Win."
        case "result" if event["winner"] != NO_SEAT:
            return f"{names[event['winner']]} wins the round with a {win_name(event['win'])}."
    return "Everyone forfeits, so nobody wins the round."


_TIER_RULES = (
    "You may add one move. A Jinx on the player who holds a Normal Win steals it as a Jinx Win.",
    "A Shield stops Jinxes. A Meta Jinx steals its target's Jinx Win, or takes the Normal Win "
    "of a shielded target, which can then be Jinxed.",
    "A Meta Shield falls only to a Mega Jinx, which also steals a Meta Jinx Win.",
    "A Mega Shield falls only to a Dragon Jinx, which also steals a Mega Jinx Win.",
)


def move_rules(tiers: int) -> list[str]:
    return [*_TIER_RULES[:tiers], "Aiming a move at yourself forfeits."] if tiers else []


def how_to_play(o: GuessOptions) -> str:
    lines = [
        f"The host draws a secret number from {o.low} to {o.high}, and each of {o.players} "
        "players guesses it. The closest guess holds a Normal Win.",
        "Players enter in turn and see earlier entries; the earlier of two equally close wins."
        if o.submission == "open"
        else "Entries are sealed, and a hidden random order breaks ties.",
        *move_rules(o.tiers),
    ]
    if o.tiers:
        lines.append("An exact guess cannot be stolen from.")
    if o.rounds > 1:
        lines.append(f"Win the most of {o.rounds} rounds.")
    return "\n".join(lines)
