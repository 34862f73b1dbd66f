from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import fails, owner
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, DEMON, Seat, Use

ZOMBUUL = declare.character(
    47,
    "Zombuul",
    DEMON,
    BAD_MOON_RISING,
    "On the night after a day with no death, it attacks a seat. Its own first death only seems "
    "one: it counts as dead, but plays on until it is killed again.",
    reminder="only seems dead",
    as_lot="If nobody dies today, the buyer attacks a seat tonight. Its own first death only "
    "seems one, until dawn.",
)
PREY = declare.topic(ZOMBUUL, "seat", "I attacked {0}", picks=1)
declare.ruling(
    ZOMBUUL,
    "A Zombuul that seems dead votes and registers as dead, and only counts as alive for the "
    "game's end and for being killed. It really dies if it loses the ability, as a lot's holder "
    "does at dawn.",
)


@rule
def after_a_quiet_day(s: State) -> bool:
    return not s.died_today


declare.night(ZOMBUUL, PREY, other=40, wakes=after_a_quiet_day)(deaths.attack)


@on.dying(ZOMBUUL, last=True)
def on_dying(s: State, use: Use, victim: Seat, cause: int) -> bool:
    if victim != owner(s, use) or has(s.spent, use) or not has(s.alive, victim) or fails(s, use):
        return False
    s.spent |= 1 << use
    deaths.feign(s, use, cause)
    return True


@meaning.fits(PREY)
def follows_a_quiet_day(town: meaning.Town, seat: int) -> bool:
    return not town.died_yesterday()


meaning.feigns_death(ZOMBUUL)
