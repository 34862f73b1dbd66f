from jinx_envs.engine import count_bits, has, rule
from jinx_envs.games.clocktower.characters.bad_moon_rising import lunatic
from jinx_envs.games.clocktower.mechanics import information, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import character_of, seats_with
from jinx_envs.games.clocktower.mechanics.information import reliable
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import NONE, SECTS_AND_VIOLETS, TOWNSFOLK, Use
from jinx_envs.games.clocktower.storyteller import kinds

MATHEMATICIAN = declare.character(
    73,
    "Mathematician",
    TOWNSFOLK,
    SECTS_AND_VIOLETS,
    "Every night it hears how many seats have had an ability go wrong since the last dawn, through "
    "some other ability.",
    lot=True,
)
FAULTS = declare.topic(MATHEMATICIAN, "number", "seats whose ability went wrong: {0}")
LUNATIC = declare.jinx(
    MATHEMATICIAN,
    "lunatic",
    "The Mathematician counts a Lunatic only if it chose a seat that the real Demon did not.",
)
CHAMBERMAID = declare.jinx(
    MATHEMATICIAN,
    "chambermaid",
    "A Chambermaid counts the Mathematician as waking, though it wakes later.",
)
DELUDED = declare.jinxes(
    MATHEMATICIAN,
    "Drunk, Marionette",
    "The Mathematician counts the {} when its supposed ability fails.",
)
declare.ruling(
    MATHEMATICIAN,
    "It counts seats, at most 7, that since dawn had an untrue clue, or an ability that would have "
    "done something and did not. A clue that a Recluse or Spy bent counts, and so does an attack "
    "that was stopped. A red herring does not.",
)


@rule
def failures(s: State) -> int:
    seats = s.abnormal & ~seats_with(s, lunatic.LUNATIC) | lunatic.strays(s)
    return min(count_bits(seats), parts.MAX_NUMBER)


@declare.night(MATHEMATICIAN, first=76, other=95)
def act(s: State, use: Use) -> None:
    count = failures(s)
    s.memory[use] = count
    jinxes.applies(s, LUNATIC, lunatic.strays(s) != 0)
    for seat in range(s.players):
        jinxes.any_names(s, DELUDED, character_of(s, seat) if has(s.abnormal, seat) else NONE)
    most = min(s.players, parts.MAX_NUMBER)
    if not reliable(s, use):  # a wild number would give the lie away, so it is by default one out
        true, kind = 1 << count, kinds.IMPAIRED_NUMBER
        count = information.inform(s, use, kind, (2 << most) - 1, true, true * 5 >> 1, true, 4)
    learn(s, use, FAULTS, count, NONE, NONE)


@meaning.answer(FAULTS)
def true_count(truth: meaning.Truth) -> int:
    s = truth.before_dawn()
    if truth.real:  # as it stood before this copy, or a later one, could add to it
        return int(s.memory[truth.use()])
    return failures(s)


meaning.fits(FAULTS)(lambda town, count: count <= town.players)
