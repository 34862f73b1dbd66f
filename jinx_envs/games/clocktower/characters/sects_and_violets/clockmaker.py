from jinx_envs.engine import rule
from jinx_envs.games.clocktower.mechanics import information, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import seats_of, seats_with
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.mechanics.registration import counts_as, registered
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.catalogue import ONCE, is_a
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_MINION,
    DEMON,
    MINION,
    NONE,
    SECTS_AND_VIOLETS,
    TOWNSFOLK,
    SeatSet,
    Use,
    set_of,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

CLOCKMAKER = declare.character(
    72,
    "Clockmaker",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "On its first night it hears how far the Demon sits from the closest Minion. Neighbours are 1 "
    "apart, and 0 means that no Minion is left.",
    lot=True,
)
DISTANCE = declare.topic(CLOCKMAKER, "number", "steps from the Demon to the closest Minion: {0}")
declare.ruling(
    CLOCKMAKER,
    "The Clockmaker measures from a living Demon if there is one, and a Recluse may count as a "
    "Minion.",
)


SUMMONER = declare.jinx(
    CLOCKMAKER, "summoner", "Until there is a Demon, the Clockmaker measures from the Summoner."
)


@rule
def distance(players: int, demons: SeatSet, minions: SeatSet) -> int:
    twice = minions | minions << players
    for steps in range(1, players // 2 + 1):
        if demons & (twice >> steps | twice >> (players - steps)):
            return steps
    return 0


@declare.night(CLOCKMAKER, first=59, other=74.2, when=ONCE)
def act(s: State, use: Use) -> None:
    demons, minions = seats_of(s, ANY_DEMON), seats_of(s, ANY_MINION)
    if not demons:  # with no evil at all, from one of the seats that the Storyteller frames
        summoners = seats_with(s, jinxes.other(SUMMONER)) if jinxes.in_play(s, SUMMONER) else 0
        demons = choices.prefer(summoners, s.framed & -s.framed)
        minions |= s.framed
    demons, seeming = choices.prefer(demons & s.alive, demons), 0
    steps = distance(s.players, demons, minions)
    if reliable(s, use):
        for seat in range(s.players):
            seeming |= 1 << seat if is_a(counts_as(s, seat, True), ANY_MINION) else 0
        seems, s.bent = distance(s.players, demons, seeming), 0
        steps = registered(s, seems if seems else steps, steps)
    else:
        true = 1 << steps
        possible = (2 << s.players // 2) - 2 | true
        steps = information.inform(s, use, kinds.IMPAIRED_NUMBER, possible, true, ~true, true, 4)
    learn(s, use, DISTANCE, steps, NONE, NONE)


@meaning.answer(DISTANCE)
def true_distance(truth: meaning.Truth) -> int:
    demons = [seat for seat in truth.seats if truth.type(seat) == DEMON]
    demons = demons or [
        seat for seat in truth.seats if truth.character(seat) == jinxes.other(SUMMONER)
    ]
    demons = [seat for seat in demons if truth.alive(seat)] or demons
    minions = [seat for seat in truth.seats if truth.type(seat) == MINION]
    return distance(len(truth.seats), set_of(*demons), set_of(*minions))


meaning.fits(DISTANCE)(lambda town, steps: steps <= town.players // 2)
