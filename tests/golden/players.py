"""Who plays the golden games. Only their choices are stored, so these may change freely."""

from collections import defaultdict

import jinx_agents
from golden import replay, store
from golden.firing import DEMONS

TALK = ("whisper", "claim", "suspect", "trust", "promise", "report", "share")


def _verb(name):
    return name.split()[0]


class ByVerb:
    """Picks a verb and then its object, so that a verb with few actions is not drowned."""

    def __init__(self, table, rng):
        self.table, self.rng = table, rng
        self.names = table.game.named_actions(0)
        self.verbs = [_verb(name) for name in self.names]

    def weight(self, seat, verb):
        return 1

    def pick(self, seat, verb, actions):
        return self.rng.choice(actions)

    def __call__(self, seat, observation, mask):
        groups = defaultdict(list)
        for action in mask.nonzero()[0].tolist():
            groups[self.verbs[action]].append(action)
        [verb] = self.rng.choices(list(groups), [self.weight(seat, verb) for verb in groups])
        return self.pick(seat, verb, groups[verb])


class Town(ByVerb):
    """Clocktower with a temper drawn for each game.

    Uniform players spend their gold at once and soon hang the Demon. These mostly let one bid win,
    peek at the deal to spare the Demon, and aim at the buyer and at the character under study.
    """

    def __init__(self, table, rng, focus=None):
        super().__init__(table, rng)
        game = table.game
        dealt = {
            event["seat"]: game.decode_answer("deal", event["character"])
            for event in table.history(None)
            if event.kind == "became"
        }
        self.demons = {seat for seat, each in dealt.items() if each in DEMONS}
        self.marked = [seat for seat, each in dealt.items() if each == focus]
        self.spares_demon = rng.random() < 0.7
        self.buyer = rng.randrange(game.players)
        few = 1 / game.players
        self.weights = {
            **dict.fromkeys(TALK, rng.choice((0.05, 0.2, 0.6))),
            "nominate": few * rng.choice((0.3, 0.8, 2)),
            "shoot": few * rng.choice((0.05, 0.5)),
            "yes": rng.choice((0.6, 1.2, 3)),
            "ask": 0.5,
        }

    def weight(self, seat, verb):
        return self.weights.get(verb, 1)

    def pick(self, seat, verb, actions):
        rng, players = self.rng, self.table.game.players
        if verb == "bid":
            if rng.random() < 0.1:
                return rng.choice(actions)
            return actions[min(len(actions) - 1, 2 if seat == self.buyer else 0)]
        if verb == "claim" and rng.random() < 0.5:
            clues = [event for event in self.table.history(seat) if "Pixie" in event.text]
            meant = [a for a in actions for e in clues if self.names[a][6:] in e.text.lower()]
            return rng.choice(meant or actions)
        if verb not in ("choose", "nominate", "shoot"):
            return rng.choice(actions)
        if rng.random() < 0.03:
            self.buyer = rng.randrange(players)
        targets = [(seat + int(self.names[each].split("_")[1])) % players for each in actions]
        odds = [
            (0.1 if target in self.demons and self.spares_demon and verb != "shoot" else 1)
            * (3 if target == self.buyer or target in self.marked else 1)
            for target in targets
        ]
        return rng.choices(actions, odds)[0]


class Shipped:
    """Every seat is one of the game's own agents."""

    def __init__(self, table, rng, name):
        self.policy, self.rng = jinx_agents.load(table.game, name), rng

    def __call__(self, seat, observation, mask):
        return self.rng.choices(range(len(mask)), self.policy(observation, mask).tolist())[0]


def play_out(case, player, rng, **given):
    """Play a case to its end, store its choices in it, and return the table."""
    table, choices = replay.deal(case), []
    act = player(table, rng, **given)
    while not table.over:
        seat = table.seat
        observation, mask = table.observe(seat)
        action = act(seat, observation, mask)
        choices.append(int(mask[:action].sum()))
        table.play(seat, action)
    case["choices"] = store.pack(choices)
    return table
