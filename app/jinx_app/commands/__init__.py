"""A module for each command, with `add_arguments(parser)` and `run(args)`."""

COMMANDS = {
    "list": "show the games, their options and their agents",
    "play": "play a game in the terminal, against bots",
    "replay": "show a saved game",
    "statements": "label what was said in saved games: sincere, true and possible",
    "demo": "train briefly, compare with the baselines and write a report",
    "train": "train an agent with MaskablePPO or the native learner",
    "evaluate": "measure one agent's win rate among others",
    "benchmark": "score an agent in one seat among held-out strangers",
    "tournament": "play every agent against every other, and rate them",
    "leaderboard": "rank the agents that come with each game, as a Markdown page",
    "record": "store agents' play as a Minari dataset, for offline RL",
    "chats": "store agents' play as chats, for fine-tuning a language model",
    "exploit": "measure what a best reply gains against an agent",
    "solve": "find a near-equilibrium of a small game, and save it",
    "auction-effect": "measure what the auction does to a Clocktower script, among bots",
    "serve": "open a web table where people play the bots",
    "study": "run a study in which people play the bots, from one config file",
    "results": "report how people did at the web table, and export their games",
    "speed": "measure decisions a second, beside the peers",
    "referee": "settle a game that people played, from a table of entries",
}
