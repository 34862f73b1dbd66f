"""The benchmark's strangers: a module with `make(game)` for each game. No agent may use them."""
