"""Clocktower's adviser: a plain-spoken stranger, which keeps the seat's story straight."""

from jinx_agents.advisers.clocktower.adviser import TownAdviser

make = TownAdviser
