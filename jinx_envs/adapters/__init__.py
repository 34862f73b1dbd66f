"""The interfaces that other libraries expect, for any game."""
