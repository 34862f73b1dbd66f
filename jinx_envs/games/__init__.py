"""The registry: one line for each game, as `name: (class, rules version)`."""

GAMES = {
    "guess": ("jinx_envs.games.guess:Guess", 0),
}
