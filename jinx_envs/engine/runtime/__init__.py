"""Runs any game: one table, a batch, and the agents, samplers and records around them."""
