"""Agents that play a solved game: a module for each game.

`make(game)` gives the `solver` agent, and `from_tables(game, tables)` plays a stored solution's
tables. Both raise ValueError for options or tables that they cannot play.
"""
