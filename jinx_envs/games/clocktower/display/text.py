"""The rules in brief, and a seat's status: all that a person needs to play from text."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from jinx_envs.engine import View
from jinx_envs.games.clocktower import cast, characters, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.display.town_square import Square
from jinx_envs.games.clocktower.display.wording import TEAMS, clue, entry, name_of, phrase
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import GOLD
from jinx_envs.games.clocktower.options import ClocktowerOptions

RULES = """\
Each seat has a secret character. Townsfolk and Outsiders are good; Minions and the Demon are \
evil. Good wins when no Demon lives, and evil when only two seats do. Abilities act mostly by \
night. A drunk or poisoned seat is not told so: its ability fails, and its clues may be false.

By day each living seat may nominate once, and each seat may be nominated once. If several \
nominate together, chance picks one, and the rest are asked again after its vote. A nominee with \
votes from at least half the living, and more than anyone else today, goes on the block and is \
executed as the day ends, which is when everyone passes. A tie spares both. The dead still talk \
and win with their team, and have one yes vote for the rest of the game."""

TALK = """\
In each round of talk you may say one thing, true or not: claim a character, suspect or trust a \
seat, share one of your clues, or report any clue that you care to make up, a part at a time. \
Nobody can tell a shared clue from a made-up one. Choose whisper first to tell one seat alone; \
the others see only whom you took aside."""

AUCTION = f"""\
Each day the Djinn sells an ability, the lot, by sealed bid. You have {GOLD} gold for the whole \
game, and a bid of 0 is a pass. The highest bid that nobody matched wins in secret. Every bid is \
paid, except that evil gets a matched bid back. The winner has the ability until dawn, beside its \
own, and it works even for the drunk, the poisoned and the dead. A night ability, even a \
first night's, acts once, on the coming night."""

_NEXT_PART = {
    events.TO_SEAT: "Choose a seat for the next blank.",
    events.TO_CHARACTER: "Name a character for the next blank.",
    events.TO_NUMBER: "Give the number.",
    events.TO_ANSWER: "Give the answer, yes or no.",
    events.TO_WORD: "Give the word for the next blank.",
    events.TO_WHEN: "Give the number of the night or day on which you say that you learnt it.",
}

# What a choice is for, where the blanks alone would not say.
_WAKINGS = {
    cast.BARBER: "The Barber has died, so you may have two seats trade characters, but not teams.",
    topics.LLEECH_HOST: "Take a host. It is poisoned, and you live for just as long as it does.",
    cast.HARPY: "The first seat that you choose must accuse the second tomorrow, or risk a death.",
    cast.SEAMSTRESS: "You can use this once; a pass keeps it, unless it is the lot.",
}
_ADVICE = (
    "Execute names a living seat whose death would help your team, and spare any other. Trust "
    "names an ally and doubt an enemy, but good is also told to doubt the drunk and the poisoned."
)


def summary(character: int) -> str:
    name = cast.CHARACTERS[character].id
    path = next(Path(characters.__file__).parent.glob(f"*/{name}.py"))
    return str(import_module(f"{characters.__name__}.{path.parent.name}.{name}").SUMMARY)


def _entries(characters: int) -> list[str]:
    return [f"  {name_of(each)}: {summary(each)}" for each in cast.members_of(characters)]


def how_to_play(options: ClocktowerOptions) -> str:
    n, script, lots = options.players, options.characters, options.for_sale
    minions, outsiders = cast.USUAL_MINIONS[n], cast.USUAL_OUTSIDERS[n]
    counts = (n - 1 - minions - outsiders, outsiders, minions, 1)
    known = "know each other, and the Demon is told up to three unused characters, as bluffs"
    evil = f"Evil seats {known if n >= 7 else 'do not know each other'}."
    lines = [f"{RULES} {evil} Nobody wins a game that outlasts day {options.max_days}.", ""]
    lines += [f"The script is {options.script_title}.", ""] if options.script_title else []
    lines += [TALK, ""] if options.talk_rounds else []
    lines += [AUCTION, ""] if lots else []
    for kind, count, members in zip(cast.TYPE_NAMES, counts, cast.OF_TYPE.tolist(), strict=True):
        if script & members:
            lines += [f"{kind} characters (usually {count} in play):", *_entries(script & members)]
    if lots & ~script:
        lines += ["Sold as lots, but never dealt:", *_entries(lots & ~script)]
    if (script | lots) >> cast.FISHERMAN & 1:
        lines.append(f"The Fisherman's words: {_ADVICE}")
    if (script | lots) >> cast.SLAYER & (script | lots) >> cast.LLEECH & 1:
        lines.append("A Slayer's shot also kills the Lleech's host, and so the Lleech.")
    if lots:
        lines.append(f"The lots: {', '.join(map(name_of, cast.members_of(lots)))}.")
    return "\n".join(lines)


def _town(square: Square, names: Sequence[str]) -> list[str]:
    def label(seat: int) -> str:
        verb = "whispered" if seat in square.confided else "claims"
        notes = [f"{verb} {name_of(square.claims[seat])}"] if seat in square.claims else []
        if seat in square.dead:
            notes.append("no vote" if seat in square.votes_spent else "one vote")
        return names[seat] + (f" ({'; '.join(notes)})" if notes else "")

    alive = (label(seat) for seat in range(square.players) if seat not in square.dead)
    lines = [f"Alive, clockwise: {', '.join(alive)}."]
    if square.dead:
        lines.append(f"Dead: {', '.join(map(label, sorted(square.dead)))}.")
    if square.lot != NONE:
        lines.append(f"Lot: {name_of(square.lot)}. {summary(square.lot)}")
    if square.feared:
        lines.append("The Fearmonger chose a new seat last night.")
    if square.block != NONE:
        lines.append(
            f"On the block: {names[square.block]}, with {square.top} votes; a tie spares them."
        )
    return lines


def madness(square: Square, names: Sequence[str]) -> list[str]:
    """What a Harpy still asks of this seat today."""
    return [
        f"Harpy: before nominations close, suspect {names[seat]} aloud, nominate them or vote to "
        "execute them. If you do not, either or both of you may die."
        for seat in square.mad_about
    ]


def _self(square: Square, seat: int, names: Sequence[str], auction: bool) -> list[str]:
    me = f"{names[seat]}, the {TEAMS[square.evil]} {name_of(square.character)}"
    lines = [f"You are {me}{' (dead)' if seat in square.dead else ''}. {summary(square.character)}"]
    if square.allies:
        allies = (f"{names[ally]} ({kind})" for ally, kind in square.allies.items())
        lines.append(f"Shown to you on night 1: {', '.join(allies)}.")
    if square.bluffs:
        lines.append(f"Your bluffs: {', '.join(map(name_of, square.bluffs))}.")
    if square.grimoire:
        entries = (entry(each, names) for each in square.grimoire.values())
        lines.append(f"The last Grimoire that you read: {'; '.join(entries)}.")
    if auction:
        held = ", and hold the lot until dawn" if square.holding else ""
        lines.append(f"You have {square.gold} gold{held}.")
    lines += [f"  Clue {k}: {clue(each, names)}" for k, each in enumerate(square.clues, 1)]
    if any(each["topic"] == cast.FISHERMAN for each in square.clues):
        lines.append(_ADVICE)
    return lines + notices(square, seat, names)


def notices(square: Square, seat: int, names: Sequence[str]) -> list[str]:
    """What a seat must not overlook."""
    lines = madness(square, names)
    if square.unheard != NONE and seat not in square.dead:
        unheard = (
            f"{names[square.nominator]} spoke first, so your nomination of "
            f"{names[square.unheard]} was not heard. You still have one to make."
        )
        return [unheard, *lines]
    return lines


def _vote(square: Square, view: View, free: bool) -> str:
    words = (
        f"Vote to execute {view.names[square.nominee]}? "
        f"{sum(square.votes.values())} so far, and {square.needed} are needed."
    )
    if not free:
        return f"{words} Your master has not voted yes, so you cannot."
    return words + (" A yes spends your last vote." if view.seat in square.dead else "")


def _request(square: Square, view: View) -> str:
    assert square.asked is not None
    prompt, topic, limit = (square.asked[key] for key in ("prompt", "topic", "limit"))
    if prompt in (events.TO_TALK, events.TO_FLOOR):
        if prompt == events.TO_TALK:
            ways = ["say one thing", "whisper"]
        else:
            ways = [f"nominate ({square.needed} votes are needed)"] if square.asked["seats"] else []
        ways += ["shoot as the Slayer (anyone may pretend)"] if limit & events.MAY_SHOOT else []
        ways += ["ask the Storyteller in private"] if limit >> 1 else []
        return f"You may {', '.join(ways)}, or pass."
    if prompt == events.TO_BID:
        return f"Bid in secret for the {name_of(square.lot)}: 0, which is a pass, to {limit}."
    if prompt == events.TO_VOTE:
        return _vote(square, view, bool(limit))
    if prompt == events.TO_WHISPER:
        return f"What do you whisper to {view.names[square.listener]}?"
    draft = f'"{phrase(topic, square.parts, view.names)}"'
    if prompt == events.TO_WAKE:
        source = name_of(topics.TOPICS[topic].source) + (" lot" if square.asked["by_lot"] else "")
        opening = "You are woken" if topic == cast.BARBER else f"You wake as the {source}"
        purpose = f" {_WAKINGS[topic]}" if topic in _WAKINGS else ""
        return f"{opening}: {draft}.{purpose} Choose a seat{', or pass' if limit else ''}."
    what = {events.REPORT: "report", events.ASK: "question"}.get(square.verb, "choice")
    return f"Your {what} so far: {draft}. {_NEXT_PART.get(prompt, 'Choose.')}"


def status(view: View, options: ClocktowerOptions) -> str:
    square = Square(view)
    request = [_request(square, view)] if view.deciding else []
    if request and square.asked and square.asked["prompt"] > events.TO_WAKE:
        return request[0]  # nothing has changed since the choice was opened
    lines = [f"== {square.time}{': the game is over' if view.over else ''} =="]
    lines += _town(square, view.names)
    if view.seat is not None:
        lines += _self(square, view.seat, view.names, bool(options.for_sale))
    return "\n".join(lines + request)
