"""The registry: one line for each game, as `name: (class, rules version)`."""

GAMES = {
    "guess": ("jinx_envs.games.guess:Guess", 0),
    "dice": ("jinx_envs.games.dice:Dice", 0),
    "dice_choice": ("jinx_envs.games.dice:DiceChoice", 0),
    "auction": ("jinx_envs.games.auction:Auction", 0),
    "clocktower": ("jinx_envs.games.clocktower:Clocktower", 0),
}
