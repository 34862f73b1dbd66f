"""What a game is written against. The engine itself knows no game."""

from jinx_envs.engine.chance import chance, choose, draw, refuse, take_preset
from jinx_envs.engine.events import EVERYONE, NOBODY, Event, tell
from jinx_envs.engine.game import Field, Game, Rules
from jinx_envs.engine.jit.intrinsics import count_bits, lowest_bit
from jinx_envs.engine.jit.program import rule
from jinx_envs.engine.options import Options, flag, one_of, option, whole
from jinx_envs.engine.picture import Picture
from jinx_envs.engine.seats import (
    WAIT,
    all_seats,
    end,
    has,
    nth_bit,
    pay,
    pay_winner,
    seat_after,
    steps_to,
    truncate,
)
from jinx_envs.engine.state import MAX_SEATS, SETTING, Core, Floats, Ints, Mask, Setting
from jinx_envs.engine.view import View

__all__ = [
    "EVERYONE",
    "MAX_SEATS",
    "NOBODY",
    "SETTING",
    "WAIT",
    "Core",
    "Event",
    "Field",
    "Floats",
    "Game",
    "Ints",
    "Mask",
    "Options",
    "Picture",
    "Rules",
    "Setting",
    "View",
    "all_seats",
    "chance",
    "choose",
    "count_bits",
    "draw",
    "end",
    "flag",
    "has",
    "lowest_bit",
    "nth_bit",
    "one_of",
    "option",
    "pay",
    "pay_winner",
    "refuse",
    "rule",
    "seat_after",
    "steps_to",
    "take_preset",
    "tell",
    "truncate",
    "whole",
]
