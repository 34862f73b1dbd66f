from jinx_envs.engine import all_seats, draw, has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with, working_uses
from jinx_envs.games.clocktower.mechanics.messages import learn
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "It keeps one seat drunk, even after its death. It may name a seat once, in private by day: "
    "if that is its drunk it is told the Demon, and otherwise some other seat."
)


@rule
def choose_drunk(s: State, use: int) -> None:
    others = all_seats(s.players) & ~(1 << s.owner[use])
    usual = seats_with(s, cast.ALL_TOWNSFOLK)
    s.target[use] = st.choose_among(s, st.PUZZLEMASTER_DRUNK, others, usual)


@rule
def answer(s: State, use: int, guess: int) -> None:
    everyone, demons = all_seats(s.players), seats_with(s, cast.DEMONS) & s.alive
    right = s.target[use] == guess
    legal = demons if right else everyone & ~demons
    if not has(working_uses(s, cast.PUZZLEMASTER), use):
        legal, right = everyone, right == (draw(s, 4) == 0)
    usual = demons if right else s.alive & ~demons & ~(1 << s.owner[use])
    told = st.choose_among(s, st.PUZZLEMASTER_ANSWER, legal, usual)
    learn(s, use, cast.PUZZLEMASTER, guess, told, NONE)
