from jinx_envs.games.clocktower.mechanics import deaths
from jinx_envs.games.clocktower.mechanics.grimoire import present, sober
from jinx_envs.games.clocktower.model import declare, meaning
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import BAD_MOON_RISING, DEMON, Seat, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

SHABALOTH = declare.character(
    71,
    "Shabaloth",
    DEMON,
    BAD_MOON_RISING,
    "From the second night it attacks two seats in turn. Just before, the Storyteller may bring "
    "back to life one dead seat that it chose on the night before.",
    as_lot="Tonight the buyer attacks two seats in turn.",
)
MEAL = declare.topic(SHABALOTH, "place place", "I attacked {0}, then {1}", picks=2)
RETURN = kinds.kind(
    "shabaloth_returns",
    "number zero",
    about="A dead seat that the Shabaloth chose last night; one of them, one time in four.",
)
declare.ruling(
    SHABALOTH,
    "As a lot it ends before it can bring anyone back.",
)


@declare.night(SHABALOTH, other=41.9, silent=True)
def regurgitate(s: State, use: Use) -> None:
    """Its memory holds the seats that it chose last night."""
    eaten, nobody = s.memory[use] & ~s.alive, 1 << kinds.ZERO
    s.memory[use] = 0
    if eaten and sober(s, use):
        seat = choices.choose_leaning(s, RETURN, eaten | nobody, nobody, eaten, 4)
        if seat != kinds.ZERO:
            deaths.revive(s, seat)


@declare.night(SHABALOTH, MEAL, other=42, one_by_one=True)
def act(s: State, use: Use, target: Seat) -> None:
    s.memory[use] |= 1 << target
    if present(s, use):  # it may have chosen itself first
        deaths.attack(s, use, target)


meaning.raises(SHABALOTH)
