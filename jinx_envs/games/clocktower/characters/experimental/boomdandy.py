from jinx_envs.engine import all_seats, count_bits, has, lowest_bit
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.mechanics import ballots, deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import fails, living_demons, owner, present
from jinx_envs.games.clocktower.mechanics.messages import call, herald
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BY_ABILITY, EXPERIMENTAL, MINION, NONE, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

BOOMDANDY = declare.character(
    125,
    "Boomdandy",
    MINION,
    EXPERIMENTAL,
    "If it is executed, it explodes, and leaves just three seats alive, with the Demon among them. "
    "Every seat then points at one of those, and the one with the most fingers on it dies.",
    outlives=True,
)
FINGER = declare.topic(
    BOOMDANDY,
    "seat",
    "I point at {0}",
    targets=parts.LIVING,
    called=True,
    anyone=True,
    prompt="The Boomdandy has exploded. The seat that most point at dies; in a tie, none does.",
)
BLAST = declare.topic(
    BOOMDANDY, "", "the Boomdandy has exploded", number=210, name="blast", heralded=True
)
SURVIVOR = kinds.kind(
    "boomdandy_survivors",
    "number",
    about="Each seat that a Boomdandy spares beside the Demon; a Lleech's host, and then good "
    "seats.",
)
declare.ruling(
    BOOMDANDY,
    "All point at once, the dead too, and a tie kills nobody. A seat that cannot die outlives the "
    "blast.",
)


@on.execution(BOOMDANDY)
def explode(s: State, use: Use, seat: Seat) -> None:
    if seat != owner(s, use) or not present(s, use) or fails(s, use):
        return
    herald(s, BLAST, NONE, NONE, NONE)
    rest, demons = (s.alive | s.feigning) & ~(1 << seat), living_demons(s) & ~(1 << seat)
    spared = demons & -demons
    while count_bits(spared) < 3 and rest & ~spared:
        usual = choices.prefer(lleech.hosts(s) & rest & ~spared, ~s.evil)
        spared |= 1 << choices.choose_among(s, SURVIVOR, rest & ~spared, usual)
    for other in range(s.players):
        s.wishes[other] = 0
        if has(rest & ~spared, other):
            deaths.doom(s, other, BY_ABILITY + BOOMDANDY, use, 0)
    effects.place(s, use, MARKED, 1 << seat, effects.until_dusk(s, 0))
    call(s, all_seats(s.players), FINGER)


@declare.day(FINGER)
def point(s: State, use: Use, target: Seat) -> None:
    s.wishes[use] = 1 + target


@on.dusk(BOOMDANDY)
def count_fingers(s: State, use: Use) -> None:
    if effects.marked(s, use, MARKED):
        most = ballots.plurality(s)
        if count_bits(most) == 1:
            deaths.doom(s, lowest_bit(most), BY_ABILITY + BOOMDANDY, use, 0)


meaning.true(BLAST)(meaning.as_told)
