from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.mechanics import information
from jinx_envs.games.clocktower.mechanics.grimoire import sober
from jinx_envs.games.clocktower.mechanics.registration import disguises
from jinx_envs.games.clocktower.model.state import State

SUMMARY = (
    "On its first night it is shown an Outsider and two seats of which one holds it, or hears "
    "that there is no Outsider."
)


@rule
def act(s: State, use: int) -> None:
    zero = True
    for seat in range(s.players if sober(s, use) else 0):
        if has(cast.OUTSIDERS, s.character[seat]) and not disguises(s, seat) & ~cast.OUTSIDERS:
            zero = False
    information.show_one_of_two(s, use, cast.LIBRARIAN, cast.OUTSIDERS, topics.NO_OUTSIDERS, zero)
