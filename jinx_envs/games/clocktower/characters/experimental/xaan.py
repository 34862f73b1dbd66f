from jinx_envs.games.clocktower.mechanics import effects
from jinx_envs.games.clocktower.mechanics.grimoire import owner, seats_of
from jinx_envs.games.clocktower.model import declare, on
from jinx_envs.games.clocktower.model.effects import MARKED, POISONED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_TOWNSFOLK, EXPERIMENTAL, MINION, Use
from jinx_envs.games.clocktower.storyteller import choices, kinds

XAAN = declare.character(
    41,
    "Xaan",
    MINION,
    EXPERIMENTAL,
    "The Storyteller picks how many Outsiders are dealt. On the night with that number, every "
    "Townsfolk is poisoned until the next dusk.",
    reminder="poisons all Townsfolk",
    as_lot="If tonight's number is that of the Outsiders at the start, every Townsfolk is "
    "poisoned until the next dusk.",
)
X = kinds.kind(
    "xaan_x",
    "number",
    about="How many Outsiders are dealt with a Xaan; from one under the usual count to two over, "
    "within 1 to 4.",
)


@on.outsider_count(XAAN)
def choose_outsiders(s: State, usual: int, legal: int) -> int:
    near = legal & (0b1111 << usual >> 1) & 0b11110  # one fewer to two more, within 1 to 4
    return choices.choose_among(s, X, legal, choices.prefer(near, 1))


@declare.night(XAAN, first=31, other=15, silent=True)
def act(s: State, use: Use) -> None:
    # Not through `aim`: it makes no choice, so its poison starts as soon as it is healthy.
    if s.day == s.outsiders:
        effects.place(s, use, MARKED, 1 << owner(s, use), effects.until_dusk(s, 0))


@on.change(XAAN, lingering=True)
def on_change(s: State, use: Use) -> None:
    its_night = effects.marked(s, use, MARKED)
    effects.sustain(s, use, POISONED, seats_of(s, ANY_TOWNSFOLK) if its_night else 0)
