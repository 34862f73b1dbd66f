"""Players that are told the truth: a module with `make(game)` for each game that has one."""
