from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.trouble_brewing import drunk
from jinx_envs.games.clocktower.mechanics.grimoire import become, in_play, seats_with, show_tokens
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = "After it dies, the Demon may have two seats trade characters that night."


@rule
def on_death(s: State, use: int) -> None:
    s.haircut |= 1 << use


@rule
def offered_to(s: State, copies: int) -> int:
    """The Demon that is offered the swap that one of `copies` has earned, as a set of uses."""
    if not s.haircut & copies:
        return 0
    s.haircut, demons = s.haircut & ~copies, seats_with(s, cast.DEMONS) & s.alive
    return 1 << st.choose_among(s, st.BARBER_DEMON, demons, 0)


@rule
def barred(s: State, demon: int) -> int:
    return seats_with(s, cast.DEMONS) & ~(1 << demon)


@rule
def act(s: State, use: int, a: int, b: int) -> None:
    if a == NONE:
        return
    learn(s, use, cast.BARBER, a, b, NONE)
    first, second, dealt = s.character[a], s.character[b], in_play(s)
    become(s, a, second, drunk.token_for(s, second, dealt))
    become(s, b, first, drunk.token_for(s, first, dealt))
    show_tokens(s, 1 << a | 1 << b)
