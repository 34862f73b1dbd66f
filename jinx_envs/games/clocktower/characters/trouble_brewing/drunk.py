from jinx_envs.engine import rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = "It is shown a Townsfolk, and acts as one, but nothing that it does works."


@rule
def token_for(s: State, character: int, dealt: int) -> int:
    """What a seat with this character is shown, given the characters in play."""
    if character != cast.DRUNK:
        return character
    townsfolk = s.plan.script & cast.ALL_TOWNSFOLK
    return st.choose_among(s, st.DRUNK_TOKEN, st.prefer(townsfolk & ~dealt, townsfolk), 0)
