"""Where each stream of luck starts, as an index of `random_bits(seed, index)`.

One seed feeds them all, and they lie too far apart to meet. The numbers are part of what a seed
means: changing one changes released games or results. A new use takes a new number.
"""

ASIDE = -2
"""Counts down: a game's own luck that must not shift the draws after it."""
GAME = 0
"""Counts up: `chance` and `draw`."""
CHOICES = 1 << 40
"""The key of the stream from which agents' actions are sampled."""
REPLACEMENTS = 2 << 40
"""The legal actions that stand in for masked ones."""
SOAK = REPLACEMENTS
"""The random players of a soak test, in which no action is ever replaced."""
SIBLINGS = 3 << 40
"""The seeds of a run's other games."""
ROLLOUTS = 5 << 40
"""The random players of a rollout."""
SEAT_SEEDS = 6 << 40
"""The seed that a stateful policy gets for each seat."""
WEB_TABLE = 7 << 40
"""The moves of the web table's bots."""
SEATING = 9 << 40
"""Which entrant takes each seat of a mixed tournament's game."""
