"""The traits that make up a stranger's style, and the styles that agents may practise with."""

from typing import Annotated, get_args, get_type_hints

from jinx_agents.strangers.styles import Range, Styles, Trait


def _chance(usual: Range, meaning: str) -> Trait:
    return Trait(usual, 0, 1, meaning)


def _amount(usual: Range, meaning: str) -> Trait:
    return Trait(usual, 0, 100, meaning)


class Style:
    """A seat's habits. They are drawn before it sees its character, so they say nothing of it."""

    # Talking. A turn is one round of talk, counted from 0 over the whole game.
    reserve: Annotated[float, _amount((0, 1.2), "the turn of its first claim, rounded down")]
    bluffing: Annotated[float, _chance(0.05, "its first claim is one that it will take back")]
    candour: Annotated[float, _amount((1, 2), "how many turns that bluff lasts")]
    reticence: Annotated[float, _chance((0, 0.1), "it holds a clue back for another turn")]
    whispering: Annotated[float, _chance((0, 0.1), "it spends a turn of day 1 on a whisper")]
    chatter: Annotated[float, _chance((0.6, 1), "it speaks when it has no news")]
    vouching: Annotated[float, _chance((0, 0.4), "it then trusts a seat, and does not accuse")]
    promising: Annotated[float, _chance((0, 0.3), "it then announces a bid that it will make")]

    # Listening.
    heed: Annotated[float, _amount((0.4, 1.2), "how far an accusation moves it")]
    conformity: Annotated[float, _amount((0.3, 0.8), "how far a nomination or a vote does")]
    faith: Annotated[float, _chance((0.92, 1), "it takes a report at its full weight")]
    wariness: Annotated[float, _amount((1, 3), "how much it minds silence and changed claims")]

    # Deeds by day.
    leniency: Annotated[
        float, _chance((0.45, 0.75), "the share of its prime suspect's guilt that earns a vote")
    ]
    initiative: Annotated[float, _chance((0.7, 1), "it nominates a seat that it wants executed")]
    caution: Annotated[float, _chance((0.5, 0.7), "how sure it must be to execute at four alive")]
    ghost: Annotated[float, _amount((4, 5), "once dead, it votes with at most this many alive")]
    trigger: Annotated[float, _chance((0.2, 0.5), "the odds of a hit that are worth a first shot")]
    zeal: Annotated[float, _amount((0.7, 1.2), "its chance of bidding for the best of lots")]
    thrift: Annotated[float, _amount((0, 0.2), "how much gold it keeps for later days")]

    # Secret choices.
    whim: Annotated[float, _chance((0, 0.3), "it leaves a night choice to chance")]
    framing: Annotated[float, _chance((0.2, 0.8), "it sharpens a lie against its scapegoats")]
    bussing: Annotated[float, _chance(0.25, "it treats its own Minions like any other seat")]
    starpass: Annotated[float, _chance((0.1, 0.6), "as a suspected Imp, it hands over to a Minion")]


TRAITS: dict[str, Trait] = {
    name: get_args(hint)[1] for name, hint in get_type_hints(Style, include_extras=True).items()
}

PRACTICE: Styles = {
    "open": {"reserve": 0, "bluffing": 0, "reticence": 0, "whispering": 0},
    "guarded": {"reserve": (1, 2.3), "reticence": (0.1, 0.3), "chatter": (0.3, 0.7)},
    "trickster": {"bluffing": (0.4, 0.7), "framing": (0.8, 1), "bussing": 0.5},
    "follower": {"heed": (1.5, 3), "conformity": (1, 2), "initiative": (0.3, 0.7)},
    "detective": {"heed": (0.2, 0.6), "conformity": (0.1, 0.4), "faith": 1, "whim": 0},
    "gossip": {"whispering": (0.2, 0.4), "chatter": 1, "vouching": (0.3, 0.6)},
}
