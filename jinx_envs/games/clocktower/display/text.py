"""The rules in brief, and a seat's status: all that a person needs to play from text."""

from collections.abc import Iterable, Sequence

from jinx_envs.engine import View
from jinx_envs.games.clocktower.display.lots import lot_card
from jinx_envs.games.clocktower.display.town_square import Square
from jinx_envs.games.clocktower.display.wording import (
    TEAMS,
    clue,
    entry,
    legend,
    name_of,
    notice,
    phrase,
)
from jinx_envs.games.clocktower.model import catalogue, events, parts
from jinx_envs.games.clocktower.model.catalogue import TYPE_OF
from jinx_envs.games.clocktower.model.setup import Setup
from jinx_envs.games.clocktower.model.terms import (
    BRIEFED_FROM,
    GOLD,
    NONE,
    TYPE_NAMES,
    USUAL_MINIONS,
    USUAL_OUTSIDERS,
    CharacterId,
    TopicId,
    set_of,
)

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

DECLARING = """\
Some abilities are used aloud. While nominations are open you may declare one in place of \
nominating, whether or not you have it, and are then asked again."""

AUCTION = f"""\
Each day the Djinn sells an ability, the lot, by sealed bid. You have {GOLD} gold for the whole \
game, and a bid of 0 is a pass. The highest bid that nobody matched wins in secret. Every bid is \
paid, except that evil gets a matched bid back. The winner has the ability until dawn, beside its \
own, and it works even for the drunk, the poisoned and the dead. A night ability, even a \
first night's, acts once, on the coming night."""

SENTINEL = """\
This script has the Sentinel: the Storyteller may have dealt one Outsider more, or one fewer, than \
the characters in play call for."""

_NIGHTS = ("the first night", "later nights")
_DRAFTS = {events.REPORT: "report", events.ASK: "question", events.DECLARE: "declaration"}
_NEXT_PART = {
    events.TO_SEAT: "Choose a seat for the next blank.",
    events.TO_CHARACTER: "Name a character for the next blank.",
    events.TO_NUMBER: "Give the number.",
    events.TO_ANSWER: "Give the answer, yes or no.",
    events.TO_WORD: "Give the word for the next blank.",
    events.TO_WHEN: "Give the number of the night or day on which you say that you learnt it.",
}


def summary(character: CharacterId) -> str:
    return catalogue.CHARACTERS[character].summary


def _entries(characters: Iterable[CharacterId]) -> list[str]:
    return [f"  {name_of(each)}: {summary(each)}" for each in characters]


def _special_rules(setup: Setup) -> list[str]:
    rows = (catalogue.TOPICS[topic] for topic in setup.subjects)
    lines = [f"{name_of(row.source)}: {row.help}" for row in rows if row.help]
    jinxes = (jinx for jinx in sorted(catalogue.JINXES) if jinx.character in setup.abilities)
    return lines + [jinx.rule for jinx in jinxes if jinx.told and setup.offers(jinx.other)]


def _script_rules(setup: Setup) -> list[str]:
    lines = [SENTINEL] if setup.rules.sentinel else []
    for nights, order in zip(_NIGHTS, setup.rules.orders, strict=True):
        if waking := ", ".join(name_of(each) for each in order if each in setup.abilities):
            lines.append(f"On {nights} this script has an order of its own: {waking}.")
    return lines


def how_to_play(setup: Setup, talk_rounds: int, title: str) -> str:
    n, script, lots = setup.players, setup.script, setup.lots
    minions, outsiders = USUAL_MINIONS[n], USUAL_OUTSIDERS[n]
    counts = (n - 1 - minions - outsiders, outsiders, minions, 1)
    known = "know each other, and the Demon is told up to three unused characters, as bluffs"
    evil = f"Evil seats {known if n >= BRIEFED_FROM else 'do not know each other'}."
    lines = [f"{RULES} {evil} Nobody wins a game that outlasts day {setup.max_days}.", ""]
    lines += [f"The script is {title}.", ""] if title else []
    lines += [TALK, ""] if talk_rounds else []
    lines += [DECLARING, ""] if setup.declarations else []
    lines += [AUCTION, ""] if lots else []
    for kind, count in enumerate(counts):
        if members := [each for each in script if TYPE_OF[each] == kind]:
            lines += [
                f"{TYPE_NAMES[kind]} characters (usually {count} in play):",
                *_entries(members),
            ]
    if undealt := [each for each in lots if each not in script]:
        lines += ["Sold as lots, but never dealt:", *_entries(undealt)]
    lines += _script_rules(setup) + _special_rules(setup)
    if lots:
        lines.append(f"The lots: {', '.join(map(name_of, lots))}.")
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
        lines.append(f"Lot: {name_of(square.lot)}. {lot_card(square.lot)}")
    if square.feared:
        lines.append("The Fearmonger chose a new seat last night.")
    for time, event in square.announced:
        words = phrase(event["topic"], [event[key] for key in "abc"], names)
        lines.append(f"Announced on {time.lower()}: {words}.")
    if square.block != NONE:
        lines.append(
            f"On the block: {names[square.block]}, with {square.top} votes; a tie spares them."
        )
    return lines


def madness(square: Square, names: Sequence[str]) -> list[str]:
    """What another's ability asks of this seat today."""
    told = [notice(each, names) for each in square.urgent]
    return told + [
        f"Harpy: before nominations close, suspect {names[seat]} aloud, nominate them or vote to "
        "execute them. If you do not, either or both of you may die."
        for seat in square.mad_about
    ]


def _self(square: Square, seat: int, names: Sequence[str], auction: bool) -> list[str]:
    me = f"{names[seat]}, the {TEAMS[square.evil]} {name_of(square.character)}"
    lines = [f"You are {me}{' (dead)' if seat in square.dead else ''}. {summary(square.character)}"]
    if square.allies:
        allies = (f"{names[ally]} ({kind})" for ally, kind in square.allies.items())
        lines.append(f"Shown to you: {', '.join(allies)}.")
    if square.bluffs:
        lines.append(f"Your bluffs: {', '.join(map(name_of, square.bluffs))}.")
    if square.grimoire:
        entries = (entry(each, names) for each in square.grimoire.values())
        lines.append(f"The last Grimoire that you read: {'; '.join(entries)}.")
    if auction:
        held = ", and hold the lot until dawn" if square.holding else ""
        lines.append(f"You have {square.gold} gold{held}.")
    lines += [f"  Clue {k}: {clue(each, names)}" for k, each in enumerate(square.clues, 1)]
    lines += filter(None, dict.fromkeys(catalogue.TOPICS[c["topic"]].help for c in square.clues))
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
    if square.hushed:
        words = f"Vote in secret to execute {view.names[square.nominee]}?"
    if square.asked and square.asked["seats"]:
        return f"{words} As the Zealot, you must."
    if not free and view.seat in square.votes_spent:
        return f"{words} You have spent your last vote, so you cannot."
    if not free:
        return f"{words} Your master has not voted yes, so you cannot."
    return words + (
        " A yes spends your last vote." if view.seat in square.dead - square.doubled else ""
    )


def _turn(square: Square, setup: Setup, prompt: int, limit: int) -> str:
    assert square.asked is not None
    if prompt == events.TO_TALK:
        ways = ["say one thing", "whisper"]
    else:
        outcome = "the nominee dies" if square.rioting else f"{square.needed} votes are needed"
        ways = [f"nominate ({outcome})"] if square.asked["seats"] else []
    asks = set_of(*setup.limit_bits[: len(setup.questions)])
    for topic, bit in zip(
        setup.declarations, setup.limit_bits[len(setup.questions) :], strict=True
    ):
        row = catalogue.TOPICS[topic]
        if limit == 1 << bit and (row.called or row.upon_nomination):
            return f'{row.prompt} You may declare "{phrase(topic, [], [])}", or pass.'
    declares = limit & ~(events.MAY_SHOOT | asks | events.MAY_NOT_PASS)
    ways += ["shoot as the Slayer (anyone may pretend)"] if limit & events.MAY_SHOOT else []
    ways += ["ask the Storyteller in private"] if limit & asks else []
    ways += ["declare an ability aloud (anyone may pretend)"] if declares else []
    if limit & events.MAY_NOT_PASS and square.asked["seats"]:
        return "You have been nominated in the riot, and must nominate a living seat."
    if limit & events.MAY_NOT_PASS:
        return "You have died, and must declare your ability's choice aloud."
    return f"You may {', '.join(ways)}, or pass."


def _waking(square: Square, topic: TopicId, draft: str) -> str:
    assert square.asked is not None
    row = catalogue.TOPICS[topic]
    source = name_of(row.source) + (" lot" if square.asked["by_lot"] else "")
    opening = "You are woken" if row.told else f"You wake as the {source}"
    purpose = f" {row.prompt}" if row.prompt else ""
    pick = "Choose a seat" if parts.is_seat(row.parts[0]) else "Name a character"
    pick = "Answer yes or no" if row.parts[0] == parts.ANSWER else pick
    pick = f"Give a number ({legend(topic, 0)})" if row.labels_of(0) else pick
    return f"{opening}: {draft}.{purpose} {pick}{', or pass' if square.asked['limit'] else ''}."


def _request(square: Square, view: View, setup: Setup) -> str:
    assert square.asked is not None
    prompt, topic, limit = (square.asked[key] for key in ("prompt", "topic", "limit"))
    if prompt in (events.TO_TALK, events.TO_FLOOR):
        return _turn(square, setup, prompt, limit)
    if prompt == events.TO_BID:
        return f"Bid in secret for the {name_of(square.lot)}: 0, which is a pass, to {limit}."
    if prompt == events.TO_VOTE:
        return _vote(square, view, bool(limit))
    if prompt == events.TO_WHISPER:
        return f"What do you whisper to {view.names[square.listener]}?"
    draft = f'"{phrase(topic, square.parts, view.names)}"'
    if prompt == events.TO_WAKE:
        return _waking(square, topic, draft)
    what = _DRAFTS.get(square.verb, "choice")
    if prompt == events.TO_NUMBER and (meanings := legend(topic, len(square.parts))):
        return f"Your {what} so far: {draft}. Give the number: {meanings}."
    return f"Your {what} so far: {draft}. {_NEXT_PART.get(prompt, 'Choose.')}"


def status(view: View, setup: Setup) -> str:
    square = Square(view)
    request = [_request(square, view, setup)] if view.deciding else []
    if request and square.asked and square.asked["prompt"] > events.TO_WAKE:
        return request[0]  # nothing has changed since the choice was opened
    lines = [f"== {square.time}{': the game is over' if view.over else ''} =="]
    lines += _town(square, view.names)
    if view.seat is not None:
        lines += _self(square, view.seat, view.names, bool(setup.lots))
    return "\n".join(lines + request)
