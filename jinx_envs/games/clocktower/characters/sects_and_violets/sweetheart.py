from jinx_envs.engine import all_seats, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = "Its death makes some seat drunk for the rest of the game."


@rule
def on_death(s: State) -> None:
    drunk = s.drunk | s.drunk_for_good
    usual = st.prefer(seats_with(s, cast.ALL_TOWNSFOLK) & s.alive & ~drunk, s.alive)
    s.drunk_for_good |= 1 << st.choose_among(s, st.SWEETHEART_DRUNK, all_seats(s.players), usual)
