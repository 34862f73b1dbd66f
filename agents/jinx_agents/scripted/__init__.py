"""Rule-based agents: a module for each game, with `make(game)`."""
