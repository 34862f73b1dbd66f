"""Scripts: which characters a game may deal."""
