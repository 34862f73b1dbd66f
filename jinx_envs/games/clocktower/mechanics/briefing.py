"""What evil learns before the first night."""

from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import in_play, undeceived
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import speech
from jinx_envs.games.clocktower.model.catalogue import ALWAYS_DRUNK, TOKENS
from jinx_envs.games.clocktower.model.effects import ESTRANGED, INTRUDING
from jinx_envs.games.clocktower.model.plan import bit_of, character_at, on_script
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_GOOD,
    ANY_MINION,
    BRIEFED_FROM,
    NONE,
    OUTSIDER,
    TOWNSFOLK,
    CharacterSet,
    Seat,
    SeatSet,
    TopicId,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds


@rule
def introduce(s: State, seat: Seat, topic: TopicId, seats: SeatSet) -> None:
    seats &= ~(1 << seat)
    while seats:
        learn(s, seat, topic, lowest_bit(seats), NONE, NONE)
        seats &= seats - 1


@rule
def choose_bluffs(s: State, kind: int, offered: CharacterSet, poor: CharacterSet) -> CharacterSet:
    """Up to three of `offered`: by default two Townsfolk and an Outsider, none of them `poor`."""
    bluffs, rest = 0, offered
    while rest:  # nobody can usefully claim to be drunk by nature
        poor |= ALWAYS_DRUNK[character_at(s.plan, lowest_bit(rest))] << lowest_bit(rest)
        rest &= rest - 1
    for bluff in range(min(3, count_bits(offered))):
        legal = offered & ~bluffs
        usual = legal & ~poor & s.plan.of_type[OUTSIDER if bluff == 2 else TOWNSFOLK]
        bluffs |= 1 << choices.choose_among(s, kind, legal, choices.prefer(usual, ~poor))
    return bluffs


@rule
def brief_demon(s: State, seat: Seat, minions: SeatSet, bluffs: CharacterSet) -> None:
    introduce(s, seat, speech.MY_MINION, minions)
    while bluffs:
        learn(s, seat, speech.BLUFF, character_at(s.plan, lowest_bit(bluffs)), NONE, NONE)
        bluffs &= bluffs - 1


@rule
def introduce_evil(s: State) -> None:
    if s.players < BRIEFED_FROM:
        return
    tokens = 0
    for seat in range(s.players):
        tokens |= bit_of(s.plan, s.shown[seat] + 0)
    s.bluffs = choose_bluffs(s, kinds.BLUFFS, on_script(s.plan, ANY_GOOD) & ~in_play(s), tokens)
    acquaint(s, ~effects.affected(s, ESTRANGED), s.bluffs)


@rule
def fresh_bluffs(s: State, kind: int) -> CharacterSet:
    """Three for a seat other than the Demon."""
    return choose_bluffs(s, kind, on_script(s.plan, ANY_GOOD) & ~in_play(s), 0)


@rule
def acquaint(s: State, known: SeatSet, bluffs: CharacterSet) -> None:
    """Show evil those of it that may be `known`. A seat that thinks it is good is left out."""
    demons, minions = undeceived(s, ANY_DEMON), undeceived(s, ANY_MINION)
    intruders = effects.affected(s, INTRUDING) if demons else 0
    for seat in range(s.players):
        if has(minions, seat):
            introduce(s, seat, speech.MY_DEMON, (demons | intruders) & known)
            introduce(s, seat, speech.MY_MINION, minions & known)
        elif has(demons, seat) and TOKENS[s.character[seat]] > 1:  # an intruder seems one of many
            introduce(s, seat, speech.MY_DEMON, (demons | intruders) & known)
            brief_demon(s, seat, minions & known, bluffs)
        elif has(demons, seat):
            brief_demon(s, seat, (minions | intruders) & known, bluffs)
