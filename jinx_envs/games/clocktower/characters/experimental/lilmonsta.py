from jinx_envs.engine import NOBODY, count_bits, has, lowest_bit, rule, tell
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.experimental import marionette
from jinx_envs.games.clocktower.mechanics import ballots, casting, deaths, jinxes, uses
from jinx_envs.games.clocktower.mechanics.briefing import acquaint
from jinx_envs.games.clocktower.mechanics.grimoire import (
    fails,
    living,
    others,
    owner,
    seats_of,
    seats_with,
    undeceived,
)
from jinx_envs.games.clocktower.mechanics.messages import inform_all, learn
from jinx_envs.games.clocktower.model import declare, events, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import ALWAYS, LOT_COPY, OWN_COPY
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_MINION,
    BRIEFED_FROM,
    DEMON,
    EXPERIMENTAL,
    LOT,
    MINION,
    NONE,
    CharacterId,
    Seat,
    SeatSet,
    Use,
    UseSet,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

LIL_MONSTA = declare.character(
    130,
    "Lil' Monsta",
    DEMON,
    EXPERIMENTAL,
    "It is in no seat, and one more Minion is dealt. Every night the Minions vote on a living seat "
    "to babysit it, which counts as the Demon. From the second night the Storyteller may attack a "
    "seat.",
    seatless=True,
    briefs=True,
    as_lot="Tonight the Storyteller may attack a seat.",
)
VOTE = declare.topic(
    LIL_MONSTA,
    "seat",
    "I voted for {0} to babysit",
    picks=1,
    targets=parts.LIVING | parts.OPTIONAL,
    told=True,
    prompt="Good wins if the babysitter dies.",
)
SITTER = declare.topic(
    LIL_MONSTA,
    "seat",
    "{0} is babysitting Lil' Monsta",
    number=215,
    name="sitter",
    anytime=True,
    leans=parts.AGAINST,
)
STRIKE = declare.topic(LIL_MONSTA, "seat", "I attacked {0}", number=216, name="attack", unseen=True)
CHOSEN = kinds.kind(
    "babysitter",
    "number",
    about="The babysitter, where the Minions' votes leave it open; a Minion.",
)
MAGICIAN = declare.jinx(
    LIL_MONSTA,
    "magician",
    "While the Magician has its ability, the Storyteller picks the Minion that babysits Lil' "
    "Monsta.",
)
POPPY_GROWER = declare.jinx(
    LIL_MONSTA,
    "poppygrower",
    "While the Poppy Grower has its ability, a Minion can only offer to babysit Lil' Monsta "
    "itself, and only the one that gets it is told.",
)
SCARLET_WOMAN = declare.jinx(
    LIL_MONSTA,
    "scarletwoman",
    "If Lil' Monsta's babysitter dies while at least five are alive, the Scarlet Woman babysits "
    "for the rest of the game.",
)
declare.ruling(
    LIL_MONSTA,
    "The living Minions vote at once, and the Storyteller breaks a tie. They and the babysitter "
    "are told the result. The babysitter keeps its own character, and a sober clue about its "
    "character shows Lil' Monsta.",
    "Nothing impairs Lil' Monsta. By default it attacks a good seat, but with four or fewer alive "
    "a Minion that is not babysitting. As a lot it is just that attack.",
    "The extra Minion needs a character to spare on the script. Without one, a good seat is dealt.",
    "A seat that is turned into it becomes a Minion that is not in play, and babysits.",
)
_COPIES = (OWN_COPY, LOT_COPY)
_FOR_KEEPS = 1  # its memory, once a Scarlet Woman has it


@declare.arrangement(LIL_MONSTA, 7)
def arrange(s: State) -> None:
    casting.refill(s, seats_with(s, LIL_MONSTA), ANY_MINION)
    casting.rebalance(s, NONE)
    s.unseated |= bit_of(s.plan, LIL_MONSTA)


@rule
def _baby(s: State) -> Use:
    held = s.users[LIL_MONSTA] & s.proxied
    return lowest_bit(held) if held else NONE


@rule
def _hand_to(s: State, use: Use, seat: Seat) -> None:
    s.sitter, s.owner[use], s.unsettled = 1 << seat, seat, 1
    tell(s, NOBODY, events.SITS, seat, 0, 0, 0, 0, 0)


@rule
def hatch(s: State, seat: Seat, minion: CharacterId) -> None:
    """Bring it into play beside a seat, which becomes a Minion."""
    recasting.recast(s, seat, minion)
    s.unseated |= bit_of(s.plan, LIL_MONSTA)
    use = uses.appropriate(s, seat, LIL_MONSTA)
    if s.day:
        _hand_to(s, use, seat)


@on.arrival(LIL_MONSTA)
def leave_the_seat(s: State, use: Use) -> None:
    minions = s.plan.of_type[MINION] & ~bit_of(s.plan, marionette.MARIONETTE)
    if has(seats_with(s, LIL_MONSTA), use) and minions and not s.unseated:
        legal = choices.prefer(casting.vacant(s, ANY_MINION) & minions, minions)
        hatch(s, use, choices.choose_character(s, kinds.NEW_CHARACTER, legal, 0))


@on.vacancy(LIL_MONSTA)
def awaits_a_sitter(s: State, use: Use) -> bool:
    return has(s.proxied, use) and not s.sitter


@rule
def _is_free(s: State) -> bool:
    """Whether it is to be handed on tonight."""
    lives = not s.sitter or s.sitter & (s.alive | s.feigning) != 0
    return _baby(s) != NONE and lives and s.memory[_baby(s)] != _FOR_KEEPS


@rule
def voters(s: State) -> UseSet:
    return (
        undeceived(s, ANY_MINION) & s.alive
        if _is_free(s) and not jinxes.working(s, MAGICIAN)
        else 0
    )


@rule
def candidates(s: State, use: Use) -> SeatSet:
    return 1 << use if jinxes.working(s, POPPY_GROWER) else -1


@declare.night(
    LIL_MONSTA,
    VOTE,
    first=29,
    other=52,
    when=ALWAYS,
    silent=True,
    aside=True,
    copies=(OWN_COPY,),
    actors=voters,
    choosable=candidates,
)
def vote(s: State, use: Use, seat: Seat) -> None:
    s.wishes[use] = 1 + seat


@rule
def its_uses(s: State, copy: int) -> UseSet:
    return s.users[LIL_MONSTA] & (1 << LOT if copy == LOT_COPY else (1 << LOT) - 1)


@declare.night(
    LIL_MONSTA,
    first=29.1,
    other=52.1,
    when=ALWAYS,
    silent=True,
    copies=(OWN_COPY,),
    actors=its_uses,
)
def hand_on(s: State, use: Use) -> None:
    if use != _baby(s) or not _is_free(s):
        return
    minions, first = undeceived(s, ANY_MINION) & s.alive, not s.sitter
    legal = choices.prefer(ballots.plurality(s), choices.prefer(minions, s.alive))
    seat = choices.choose_among(s, CHOSEN, legal, choices.prefer(minions & legal, s.evil))
    _hand_to(s, use, seat)
    apart = jinxes.holders(s, POPPY_GROWER) | jinxes.holders(s, MAGICIAN)
    if first and not apart and s.players < BRIEFED_FROM:  # they have woken together
        acquaint(s, -1, 0)
    inform_all(s, 1 << seat | (0 if apart else minions), SITTER, seat, NONE)
    marionette.follow(s, seat, marionette.LIL_MONSTA)


@declare.night(LIL_MONSTA, other=52.2, silent=True, copies=_COPIES, actors=its_uses)
def act(s: State, use: Use) -> None:
    if (use == LOT or has(s.alive | s.feigning, owner(s, use))) and not fails(s, use):
        spare = (
            seats_of(s, ANY_MINION) & s.alive & ~s.sitter if living(s) <= 4 and use != LOT else 0
        )
        usual = choices.prefer(spare, s.alive & ~s.evil & others(s, use))
        deaths.storyteller_attacks(s, use, STRIKE, usual, 0)


@on.death(LIL_MONSTA)
def on_death(s: State, use: Use, victim: Seat) -> None:
    heirs = jinxes.holders(s, SCARLET_WOMAN) & s.alive
    due = has(s.proxied, use) and has(s.sitter, victim) and count_bits(s.alive | s.feigning) >= 4
    if jinxes.applies(s, SCARLET_WOMAN, due and heirs != 0):
        s.memory[use] = _FOR_KEEPS
        _hand_to(s, use, lowest_bit(heirs))
        learn(s, lowest_bit(heirs), SITTER, lowest_bit(heirs), NONE, NONE)


meaning.true(SITTER)(lambda truth, seat: truth.type(seat) == DEMON)
meaning.loosens_setup(LIL_MONSTA)
