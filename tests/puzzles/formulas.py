"""Checks a puzzle's formula, such as `Fraser.type == Demon`, against a Grimoire.

In the encoder's language nearly everything is a set, and a name is a set of one. The words are
players, characters, types and teams. `.` follows a relation from each member, and `.~` goes back.
"""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from jinx_envs.games.clocktower.cast import plain_id

TOKEN = re.compile(r"`[^`]+`|\w+|=>|==|!=|&&|\|\||\S")
KINDS = {"townsfolk": "townsfolk", "outsiders": "outsider", "minions": "minion", "demons": "demon"}
BINARY = [  # loosest first
    {"=>": lambda a, b: not a or b},
    {"||": operator.or_},
    {"&&": operator.and_},
    {"==": operator.eq, "=": operator.eq, "!=": operator.ne, "in": operator.le},
    {"+": operator.or_, "&": operator.and_},
]
COUNTS = {"some": lambda n: n > 0, "no": lambda n: n == 0, "one": lambda n: n == 1}


@dataclass
class Grimoire:
    roles: dict  # each player's character id, in seating order
    evil: set
    types: Mapping  # of each character on the script
    at: Mapping = field(default_factory=dict)  # `roles` at other times, such as "night_4"

    drunk: set = field(default_factory=set)
    herrings: set = field(default_factory=set)

    def related(self, relation, thing):
        if relation == "type":
            return {self.types[self.roles.get(thing, thing)]}
        if relation == "role":
            return {self.roles[thing]}
        if relation == "alignment":
            return {"evil" if thing in self.evil else "good"}
        if relation == "neighbors":
            circle = self.circle(thing)
            return {circle[1], circle[-1]}
        raise NotImplementedError(f"the relation {relation}")

    def circle(self, first):
        players = list(self.roles)
        return players[players.index(first) :] + players[: players.index(first)]

    def named(self, word):
        if word in ("true", "false"):
            return word == "true"
        if word.isdecimal():
            return int(word)
        if word == "players":
            return set(self.roles)
        if word in KINDS:
            return {each for each, kind in self.types.items() if kind == KINDS[word]}
        if word in self.roles or re.fullmatch(r"(day|night)_\d+", word):
            return {word}
        if plain_id(word) in {*self.types, *KINDS.values(), "good", "evil"}:
            return {plain_id(word)}
        raise NotImplementedError(f"the word {word}")


def chef(grimoire, pairs):
    return pairs == sum(grimoire.circle(each)[1] in grimoire.evil for each in grimoire.evil)


def townsfolk_chain_length(grimoire, length):
    def run_from(first):
        kinds = [grimoire.types[grimoire.roles[each]] for each in grimoire.circle(first)]
        return next(steps for steps, kind in enumerate(kinds) if kind != "townsfolk")

    return length == max(map(run_from, grimoire.roles))


def role_distance(grimoire, steps, first, second):
    starts = [grimoire.circle(each) for each, role in grimoire.roles.items() if role in first]
    return any(
        grimoire.roles[circle[way]] in second for circle in starts for way in (steps, -steps)
    )


def role_at(grimoire, player, role, time):
    return {grimoire.at[min(time)][min(player)]} == role


def globally_drunk(grimoire, players):
    return players <= grimoire.drunk


def fortune_teller_red_herring(grimoire, _, players):
    return players <= grimoire.herrings


FUNCTIONS = {
    each.__name__: each
    for each in (
        chef,
        townsfolk_chain_length,
        role_distance,
        role_at,
        globally_drunk,
        fortune_teller_red_herring,
    )
}


def holds(formula, grimoire):
    parser = Parser(formula, grimoire)
    value = parser.expression()
    if parser.tokens:
        raise NotImplementedError(f"{parser.tokens[0]!r} in {formula}")
    return value({})


class Parser:
    """Each method takes some tokens, and gives a function of the bound variables."""

    def __init__(self, formula, grimoire):
        self.tokens, self.grimoire = TOKEN.findall(formula), grimoire

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def expect(self, token):
        if not self.take(token):
            raise NotImplementedError(f"{self.tokens[:1]} in place of {token!r}")

    def expression(self, level=0):
        if level == len(BINARY):
            return self.prefixed()
        left = self.expression(level + 1)
        while sign := self.take(*BINARY[level]):
            left = combined(BINARY[level][sign], left, self.expression(level + 1))
        return left

    def prefixed(self):
        if self.take("#"):
            return combined(len, self.prefixed())
        if word := self.take("all", *COUNTS):
            if self.tokens[1:2] != [":"]:
                return combined(lambda members: COUNTS[word](len(members)), self.prefixed())
            domain, fitting = self.comprehension()
            if word == "all":
                return combined(operator.eq, domain, fitting)
            return combined(lambda members: COUNTS[word](len(members)), fitting)
        value = self.atom()
        while self.take("."):
            value = self.followed(value, bool(self.take("~")), self.tokens.pop(0))
        return value

    def followed(self, value, backwards, relation):
        related, players = self.grimoire.related, self.grimoire.roles
        if backwards:
            return combined(lambda ends: {p for p in players if related(relation, p) & ends}, value)
        return combined(lambda starts: {end for p in starts for end in related(relation, p)}, value)

    def comprehension(self):
        """`p : domain | test`, as the domain and those of it that pass."""
        name = self.tokens.pop(0)
        self.expect(":")
        domain = self.expression()
        self.expect("|")
        test = self.expression()
        return domain, lambda bound: {p for p in domain(bound) if test({**bound, name: {p}})}

    def listed(self, close):
        items = [self.expression()]
        while self.take(","):
            items.append(self.expression())
        self.expect(close)
        return items

    def atom(self):
        if self.take("("):
            return self.listed(")")[0]
        if self.take("{"):
            if self.tokens[1] != ":":
                return combined(set.union, *self.listed("}"))
            fitting = self.comprehension()[1]
            self.expect("}")
            return fitting
        word = self.tokens.pop(0).strip("`")
        if not self.take("("):
            return lambda bound: bound[word] if word in bound else self.grimoire.named(word)
        if word not in FUNCTIONS:
            raise NotImplementedError(f"the function {word}")
        return combined(FUNCTIONS[word], lambda _: self.grimoire, *self.listed(")"))


def combined(function, *arguments):
    return lambda bound: function(*(each(bound) for each in arguments))
