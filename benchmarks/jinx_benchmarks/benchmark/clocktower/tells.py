"""Whether the form of the talk, with none of its content, gives evil seats away."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jinx_benchmarks.benchmark.clocktower.log import Log, Rows
from jinx_benchmarks.benchmark.estimates import Share
from jinx_envs.engine.runtime.sampling import Indices

DAYS = 4
"""Days with features of their own. Later ones count in the totals."""
KINDS = ("pass", "whisper", "claim", "suspect", "trust", "promise", "report", "shoot")
RESAMPLES = 200
Features = dict[str, NDArray[Any]]  # each is (games, players)


class Forms(Log):
    """What an onlooker who understood no word could note about each seat.

    A feature's name begins with "talk" or "votes", and then says if it is of "day N".
    """

    def measure(self, own: NDArray[np.bool_], deals: range) -> Features:
        rows = self.rows()
        talk = {f"talk, {name}": values for name, values in self._talk(rows).items()}
        votes = {f"votes, {name}": values for name, values in self._votes(rows).items()}
        features = {name: values.astype(np.float32) for name, values in (talk | votes).items()}
        return {"evil": self.games.teams == 1, **features}

    def _talk(self, rows: Rows) -> Features:
        game, (games, players) = self.games.game, self.games.teams.shape
        rounds = game.options.talk_rounds
        kinds = np.full(game.actions, -1)
        for number, verb in enumerate(KINDS):
            kinds[self.moves[verb]] = number
        kinds[self.moves["share"]] = KINDS.index("report")  # no listener can tell them apart
        rows = rows.where((rows.round > 0) & ~rows.whispering & (kinds[rows.action] >= 0))
        turns = rounds * max(DAYS, rows.day.max(initial=0))

        def when(some: Rows) -> Indices:
            return (some.day - 1) * rounds + some.round - 1

        did = np.zeros((games, players, turns, len(KINDS)), bool)
        did[rows.game, rows.seat, when(rows), kinds[rows.action]] = True
        whispers, listener = self.choosing(rows, "whisper")
        links = np.zeros((games, turns, players, players), np.float32)  # speaker, listener
        links[whispers.game, when(whispers), whispers.seat, listener] = 1
        found: Features = {}
        for turn in range(rounds * DAYS):
            label = f"day {turn // rounds + 1} round {turn % rounds + 1}"
            now = did[:, :, turn]
            found |= _by_kind(f"{label}: {{}}", now)
            found |= _whispering(label, links[:, turn])
            if turn < 2 * rounds:
                found |= _by_kind(f"{label}: others who {{}}", now.sum(1, keepdims=True) - now)
                found |= _by_kind(f"{label}: its listener's {{}}", links[:, turn] @ now)
            if 0 < turn < 2 * rounds:
                found |= _by_kind(f"{label}: its last listener's {{}}", links[:, turn - 1] @ now)
        found |= _whispering("day 1 in all", links[:, :rounds].sum(axis=1))
        found |= _whispering("in all", links.sum(axis=1))
        counts = did.sum(axis=2)
        found |= _by_kind("in all: {}", counts)
        shares = counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)
        found |= _by_kind("in all: share of {}", shares)
        found |= _by_kind("in all: lead in {}", shares - shares.mean(axis=1, keepdims=True))
        if turns:
            used, last = counts > 0, turns - did[:, :, ::-1].argmax(axis=2)
            found |= _by_kind("in all: first {}", np.where(used, did.argmax(axis=2), turns))
            found |= _by_kind("in all: last {}", np.where(used, last, 0))
        return found

    def _votes(self, rows: Rows) -> Features:
        rows = rows.where(rows.nominee >= 0)
        found: Features = {}
        spans = {f"day {day} at the vote": rows.day == day for day in range(1, DAYS + 1)}
        for label, chosen in (spans | {"in all": rows.day > 0}).items():
            tallies = self._tallies(rows.where(chosen))
            found |= {f"{label}: {name}": values for name, values in tallies.items()}
        return found

    def _tallies(self, rows: Rows) -> Features:
        games, players = self.games.teams.shape
        yes, days = rows.action == self.moves["yes"][0], rows.day.max(initial=0) + 1
        ballots = np.zeros((games, days, players, players), np.float32)  # nominee, voter
        ballots[rows.game, rows.day, rows.nominee, rows.seat] = np.where(yes, 1, -1)
        nominated = np.zeros((games, days, players), bool)
        nominated[rows.game, rows.day] = rows.nominators  # a day's last vote knows them all
        rival = np.zeros((games, players))
        np.add.at(rival, (rows.game, rows.seat), yes & (rows.block >= 0))
        ayes, cast = (ballots > 0).sum(axis=1), np.abs(ballots).sum(axis=1)
        flat = ballots.reshape(games, -1, players)
        accord = np.sort((flat.transpose(0, 2, 1) @ flat) - 99 * np.eye(players), axis=2)
        return {
            "nominations made": nominated.sum(axis=1),
            "times nominated": ballots.any(axis=3).sum(axis=1),
            "votes cast": cast.sum(axis=1),
            "yes votes": ayes.sum(axis=1),
            "share of yes votes": ayes.sum(axis=1) / np.maximum(cast.sum(axis=1), 1),
            "yes votes with a seat on the block": rival,
            "yes votes against it": ayes.sum(axis=2),
            "votes for itself": np.diagonal(ayes, axis1=1, axis2=2),
            "seats that it never voted against": ((cast > 0) & (ayes == 0)).sum(axis=1),
            "accord with the nearest seat": accord[:, :, -1],
            "accord with the farthest seat": accord[:, :, 1],
            "accord with the table": accord[:, :, 1:].sum(axis=2),
        }


def _by_kind(name: str, values: NDArray[Any]) -> Features:
    return {name.format(kind): values[..., place] for place, kind in enumerate(KINDS)}


def _whispering(label: str, links: NDArray[Any]) -> Features:
    players = links.shape[1]
    steps = (np.arange(players) - np.arange(players)[:, None]) % players
    return {
        f"{label}: whispers heard": links.sum(axis=1),
        f"{label}: whispers returned": np.minimum(links, links.transpose(0, 2, 1)).sum(axis=2),
        f"{label}: most whispers to one seat": links.max(axis=2),
        f"{label}: most whispers from one seat": links.max(axis=1),
        f"{label}: listeners": (links > 0).sum(axis=2),
        f"{label}: seats to its listeners": (links * steps).sum(axis=2),
    }


@dataclass(frozen=True)
class Area(Share):
    """The area under the ROC curve: the chance that an evil seat is ranked above a good one."""

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def area_under_curve(features: Features, evil: NDArray[np.bool_], *prefixes: str) -> Area:
    """Learn from the features with these prefixes in two thirds of the games, and test on the rest.

    The classifier averages boosted trees, which find joint tells, and a logistic regression,
    which adds up faint ones. The interval resamples the test games.
    """
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    inputs = np.stack([v for name, v in features.items() if name.startswith(prefixes)], axis=2)
    cut, players = 2 * len(evil) // 3, evil.shape[1]
    train, test = (part.reshape(-1, inputs.shape[2]) for part in (inputs[:cut], inputs[cut:]))
    models = (
        HistGradientBoostingClassifier(
            max_iter=300, max_leaf_nodes=15, max_features=0.3, early_stopping=True, random_state=0
        ),
        make_pipeline(StandardScaler(), LogisticRegression(C=0.003, max_iter=500)),
    )
    odds = sum(model.fit(train, evil[:cut].ravel()).decision_function(test) for model in models)
    scores, truth = np.reshape(odds, (-1, players)), evil[cut:]
    resamples = np.random.default_rng(0).integers(len(truth), size=(RESAMPLES, len(truth)))
    areas = [roc_auc_score(truth[each].ravel(), scores[each].ravel()) for each in resamples]
    low, high = np.quantile(areas, [0.025, 0.975]).tolist()
    return Area(float(roc_auc_score(truth.ravel(), scores.ravel())), low, high)


def strongest(features: Features, evil: NDArray[np.bool_], count: int) -> dict[str, list[float]]:
    """The features of talk that part the teams most, each with its mean for good and for evil."""
    talk = {name: values for name, values in features.items() if name.startswith("talk")}
    means = {name: [float(v[~evil].mean()), float(v[evil].mean())] for name, v in talk.items()}
    gaps = {name: abs(a - b) / (talk[name].std() or 1) for name, (a, b) in means.items()}
    return {name: means[name] for name in sorted(gaps, key=gaps.__getitem__, reverse=True)[:count]}
