from jinx_envs.engine import all_seats, has
from jinx_envs.games.clocktower.characters.experimental import magician
from jinx_envs.games.clocktower.characters.trouble_brewing import spy
from jinx_envs.games.clocktower.mechanics import effects, jinxes
from jinx_envs.games.clocktower.mechanics.grimoire import owner, sober
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model import declare, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import ONCE
from jinx_envs.games.clocktower.model.effects import POISONED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import EXPERIMENTAL, LOT, MINION, NONE, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

WIDOW = declare.character(
    121,
    "Widow",
    MINION,
    EXPERIMENTAL,
    "On its first night it is shown the Grimoire, and poisons a seat for as long as it lives. One "
    "good seat is told that a Widow is in play.",
    reminder="poisoned by the Widow",
    as_lot="Tonight the buyer is shown the Grimoire, and poisons a seat until the next dusk. One "
    "good seat is told that a Widow is in play.",
)
BITE = declare.topic(WIDOW, "seat", "I chose to poison {0}", picks=1)
ENTRY = declare.topic(
    WIDOW,
    "seat character mark",
    "{0} is the {1}, marked {2}",
    number=201,
    name="grimoire",
    leans=parts.AS_CHARACTER,
)
WARNING = declare.topic(WIDOW, "", "a Widow is in play", number=202, name="warning", anytime=True)
WARNED = kinds.kind(
    "widow_warned", "number", about="The good seat that is told of a Widow; a living one."
)
MAGICIAN = declare.jinx(
    WIDOW,
    "magician",
    "While the Magician is alive and healthy, the Widow finds its token and the Demon's hidden.",
)
POPPY_GROWER = declare.jinx(
    WIDOW,
    "poppygrower",
    "While the Poppy Grower has its ability, the Widow is not shown the Grimoire.",
)
declare.ruling(
    WIDOW,
    "Nobody is warned if the Widow is impaired by then, as when it poisons itself. As a lot it "
    "poisons until the next dusk.",
)


@declare.night(WIDOW, first=32.9, other=(16.4, 74.81), when=ONCE, silent=True, aside=True)
def look(s: State, use: Use) -> None:
    if not has(s.proxied, use) and not jinxes.working(s, POPPY_GROWER):
        jinxes.applies(s, MAGICIAN, magician.hidden_from_spy(s) != 0)
        spy.show_grimoire(s, use)


@declare.night(WIDOW, BITE, first=33, other=(16.5, 74.82), when=ONCE)
def act(s: State, use: Use, target: Seat) -> None:
    effects.aim(s, use, POISONED, 1 << target, effects.while_held(s, use))
    good = all_seats(s.players) & ~s.evil
    if good and sober(s, use) and (target != owner(s, use) or use == LOT):
        learn(s, choices.choose_among(s, WARNED, good, s.alive), WARNING, NONE, NONE, NONE)


meaning.true(ENTRY)(spy.is_so)
meaning.true(WARNING)(lambda truth: truth.faithful or meaning.in_play(truth, WIDOW))
