from jinx_envs.engine import all_seats, count_bits, has, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.mechanics import casting, deaths, effects, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    others,
    owner,
    seats_with,
    speaks_for_all,
    working_uses,
)
from jinx_envs.games.clocktower.mechanics.messages import inform_all, learn
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.effects import ESTRANGED, INTRUDING
from jinx_envs.games.clocktower.model.marks import jinxed
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_GOOD,
    ANY_MINION,
    BRIEFED_FROM,
    DEMON,
    EXPERIMENTAL,
    LOT,
    NONE,
    OUTSIDER,
    SEATS,
    TOWNSFOLK,
    USUAL_MINIONS,
    CharacterId,
    Seat,
    SeatSet,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

LEGION = declare.character(
    133,
    "Legion",
    DEMON,
    EXPERIMENTAL,
    "If it is dealt, most seats are Legion, and only as many are good as would have been evil. A "
    "vote in which no good seat says yes counts as 0. From the second night the Storyteller may "
    "attack a seat. It may be taken for a Minion as well.",
    passes_for=ANY_MINION,
    tokens=SEATS,
    as_lot="Today a vote with no good yes counts as 0. Tonight the Storyteller may attack a seat.",
)
GLIMPSE = declare.topic(
    LEGION,
    "seat",
    "{0} is Legion",
    anytime=True,
    leans=parts.AGAINST,
    needs="minstrel preacher magician",
)
IMPOSTOR = declare.topic(
    LEGION,
    "",
    "one of those shown to me is the Magician",
    number=219,
    name="magician",
    anytime=True,
    needs="magician",
)
STRIKE = declare.topic(LEGION, "seat", "I attacked {0}", number=220, name="attack", unseen=True)
BETRAYED = kinds.kind(
    "legion_betrayed",
    "answer",
    about="Whether a Preacher or a Minstrel is told of Legion; yes half the time.",
)
PREACHER = declare.jinx(
    LEGION,
    "preacher",
    "The Preacher does not silence Legion, but may be told that its pick is Legion.",
)
MINSTREL = declare.jinx(
    LEGION,
    "minstrel",
    "The execution of Legion makes nobody drunk, but the Minstrel may be told that it was Legion.",
)
POLITICIAN, ZEALOT = (
    declare.jinx(LEGION, name.lower(), f"The {name}'s vote may count as evil to Legion.")
    for name in ("Politician", "Zealot")
)
MAGICIAN = declare.jinx(
    LEGION,
    "magician",
    "The Magician wakes with Legion, is shown to it as Legion, and may count as evil in a vote. "
    "Legion is told only that a Magician is among them.",
)
declare.ruling(
    LEGION,
    "The good seats number two, three or four, as evil usually would. A failed vote is announced "
    "as 0.",
    "By default the Storyteller attacks Legion while at least two of it live and good does not "
    "outnumber it, and otherwise a good seat.",
)
declare.founder(
    LEGION, lambda players, counts: counts[TOWNSFOLK] + counts[OUTSIDER] > USUAL_MINIONS[players]
)


@declare.arrangement(LEGION, 2)
def arrange(s: State) -> None:
    rest, good = all_seats(s.players) & ~seats_with(s, LEGION), 0
    for _ in range(1 + USUAL_MINIONS[s.players]):
        good |= 1 << casting.any_seat(
            s, choices.prefer(casting.dealt_as(s, ANY_GOOD) & ~good, rest & ~good)
        )
    for seat in range(s.players):
        s.character[seat] = s.character[seat] if has(good, seat) else LEGION
    casting.refill(s, good & ~casting.dealt_as(s, ANY_GOOD), ANY_GOOD)


@rule
def spread(s: State, made: CharacterId, jinx: int) -> None:
    """If the character that was just made is Legion, so is every evil seat."""
    for seat in range(s.players if jinxes.applies(s, jinx, made == LEGION) else 0):
        if has(s.evil, seat) and character_of(s, seat) != LEGION:
            recasting.recast(s, seat, LEGION)


@rule
def betray(s: State, use: Use, seat: Seat, jinx: int) -> None:
    """Another character's use has met Legion in this seat, and may be told so."""
    jinxed(s, jinx)
    if choices.choose_among(s, BETRAYED, choices.YES_OR_NO, 0):
        learn(s, owner(s, use), GLIMPSE, seat, NONE, NONE)


@on.briefing(LEGION)
def admit_the_magician(s: State, use: Use) -> None:
    magicians = effects.affected(s, INTRUDING) if s.players >= BRIEFED_FROM else 0
    if jinxes.applies(s, MAGICIAN, magicians != 0 and not effects.affected(s, ESTRANGED)):
        learn(s, owner(s, use), IMPOSTOR, NONE, NONE, NONE)
        inform_all(s, 0 if has(s.hollow, use) else magicians, GLIMPSE, owner(s, use), NONE)


@on.tally(LEGION, last=True)
def needs_a_good_vote(s: State, use: Use, voters: SeatSet) -> SeatSet:
    if not voters or not speaks_for_all(s, use):
        return voters
    good = voters & ~s.evil & ~s.tainted
    for jinx in (POLITICIAN, ZEALOT, MAGICIAN):
        good &= ~jinxes.pass_for_evil(s, jinx, good)
    return voters if good else 0


@rule
def acts_for_all(s: State, use: Use) -> bool:
    own = working_uses(s, LEGION) & ~(1 << LOT)
    return use == LOT or own & -own == 1 << use


@declare.night(LEGION, other=38, silent=True, wakes=acts_for_all)
def act(s: State, use: Use) -> None:
    horde, good = seats_with(s, LEGION) & s.alive, s.alive & ~s.evil
    culls = count_bits(horde) > 1 and count_bits(good) <= count_bits(horde)
    deaths.storyteller_attacks(s, use, STRIKE, horde if culls else good & others(s, use), 0)


meaning.true(GLIMPSE)(lambda truth, seat: truth.character(seat) == LEGION)
meaning.true(IMPOSTOR)(meaning.as_told)
meaning.loosens_setup(LEGION)
