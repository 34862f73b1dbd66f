"""Makes a study's tables."""

import json
import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from sqlite3 import Row
from typing import Any

from jinx_app.study.config import Arm, Study
from jinx_app.study.seating import Occupant, Seating
from jinx_app.web.lobby import Lobby, Seat
from jinx_envs import Game, Table


def _deal(game: Game[Any]) -> tuple[int, list[int]]:
    """A fresh seed, and the team that it gives each seat."""
    seed = secrets.randbits(63)
    if not game.teams:
        return seed, [0] * game.players
    table = Table(game, paced=True)
    table.reset(seed)
    return seed, table.teams


class Dealer:
    def __init__(self, lobby: Lobby, study: Study) -> None:
        self._lobby, self._config = lobby, study.config
        self._seatings = {
            name: Seating(arm.opponents, len(arm.game.teams)) for name, arm in study.arms.items()
        }
        self._recall()

    def _recall(self) -> None:
        tables: dict[tuple[int, str | None, str], list[Occupant]] = defaultdict(list)
        for number, condition, teams, agent, person in self._lobby.database.rows(
            "SELECT id, condition, teams, agent, sittings.participant FROM tables "
            "JOIN seats ON seats.table_id = id LEFT JOIN sittings USING (table_id, seat) "
            "WHERE purpose = 'study' AND teams IS NOT NULL ORDER BY id, seat"
        ):
            tables[number, condition, teams].append(agent or person or 0)  # 0 was deleted
        for (_, condition, teams), seated in tables.items():
            self._seatings[condition].note(seated, json.loads(teams))

    def practice(self, arm: Arm, person: int) -> None:
        game, practice = arm.practice, self._config.practice
        assert game
        assert practice
        seated: list[Occupant] = [practice.opponent or self._lobby.stand_in(game)] * game.players
        seated[secrets.randbelow(game.players)] = person
        self._store(game, "practice", arm, seated, *_deal(game), {})

    def planned(self, arm: Arm, person: Row, played: int) -> None:
        """One person among copies of one agent, as their plan has it."""
        wanted = json.loads(person["plan"])["games"][played]
        seated = [wanted["opponent"]] * arm.game.players
        seated[wanted["seat"]] = person["id"]
        self._store(arm.game, "study", arm, seated, *_deal(arm.game), {})

    def gathered(self, arm: Arm, waited: Mapping[int, float]) -> None:
        """These people, with agents in the seats that are left."""
        seating, people = self._seatings[arm.name], list(waited)
        seed, teams = _deal(arm.game)
        agents = seating.agents(people, self._config.agents_per_table, len(teams) - len(people))
        seated = seating.arrange([*people, *agents], teams)
        self._store(arm.game, "study", arm, seated, seed, teams, waited)
        seating.note(seated, teams)

    def _store(
        self,
        game: Game[Any],
        purpose: str,
        arm: Arm,
        seated: Sequence[Occupant],
        seed: int,
        teams: list[int],
        waited: Mapping[int, float],
    ) -> None:
        database = self._lobby.database
        people = {seat: who for seat, who in enumerate(seated) if isinstance(who, int)}
        seats = [
            Seat(f"Player {seat + 1}", who if isinstance(who, str) else None)
            for seat, who in enumerate(seated)
        ]
        alone = next(iter(people.values())) if len(people) == 1 else None
        with database.transaction():
            table = self._lobby.create(game, seats, alone, seed)
            query = "UPDATE tables SET purpose = ?, condition = ?, teams = ? WHERE id = ?"
            database.run(query, purpose, arm.name, json.dumps(teams), table)
            for seat, person in people.items():
                database.run(
                    "INSERT INTO sittings (table_id, seat, participant, waited) "
                    "VALUES (?, ?, ?, ?)",
                    *(table, seat, person, waited.get(person)),
                )
