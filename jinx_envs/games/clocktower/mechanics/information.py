"""The forms of information that several characters share."""

from jinx_envs.engine import all_seats, has, rule
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as, disguises
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st


@rule
def number(s: State, healthy: bool, truth: int, most: int) -> int:
    if healthy:
        return truth
    return st.mislead(s, st.IMPAIRED_NUMBER, (2 << most) - 1, truth)


@rule
def yes_or_no(s: State, healthy: bool, truth: int) -> int:
    return truth if healthy else st.mislead(s, st.IMPAIRED_YES_NO, st.YES_OR_NO, truth)


@rule
def show_character(s: State, use: int, topic: int, seat: int) -> None:
    character = counts_as(s, seat, sober(s, use))
    if not sober(s, use):
        character = st.mislead(s, st.IMPAIRED_CHARACTER, s.plan.script, character)
    learn(s, use, topic, seat, character, NONE)


@rule
def show_one_of_two(
    s: State, use: int, topic: int, characters: int, zero_topic: int, zero: bool
) -> None:
    """Two seats and one of `characters` that one of them is; or, if `zero` allows, that none is."""
    everyone, characters = all_seats(s.players), characters & s.plan.script
    others, none = everyone & ~(1 << s.owner[use]), 1 << st.ZERO if zero else 0
    seat = decoy = character = st.ZERO
    if sober(s, use):
        matches = 0
        for each in range(s.players):
            if (1 << s.character[each] | disguises(s, each)) & characters:
                matches |= 1 << each
        seat = st.choose_among(s, st.CLUE_SEAT, matches | none, st.prefer(matches & others, none))
        if seat != st.ZERO:
            own = 1 << s.character[seat]
            legal = (own | disguises(s, seat)) & characters
            character = st.choose_among(s, st.CLUE_CHARACTER, legal, own)
            decoy = st.choose_among(s, st.CLUE_DECOY, everyone & ~(1 << seat), others)
    else:
        character = st.choose_among(s, st.IMPAIRED_CLUE, characters | none, characters)
        if has(characters, character):
            seat = st.choose_among(s, st.IMPAIRED_CLUE_SEAT, everyone, others)
            decoy = st.choose_among(s, st.IMPAIRED_CLUE_SEAT, everyone & ~(1 << seat), others)
    if seat == st.ZERO:
        learn(s, use, zero_topic, NONE, NONE, NONE)
    else:
        s.clue_seats |= 1 << seat | 1 << decoy
        learn(s, use, topic, seat, decoy, character)
