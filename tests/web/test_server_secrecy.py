"""What one seat is sent, and when, in twin games. The clock is simulated, so times are exact."""

import asyncio
import json
from contextlib import closing
from functools import cache
from itertools import count

import httpx
import pytest

from jinx_app.web.agent_threads import AgentThreads
from jinx_app.web.database import Database
from jinx_app.web.guards import Limiter
from jinx_app.web.live_table import LiveTable
from jinx_app.web.lobby import Lobby, Seat
from jinx_app.web.server import make_app
from jinx_app.web.stored import seats_of
from jinx_app.web.timing import BRISK, MODES, ResponseTimes, Timing
from jinx_app.web.waiting import SimulatedLoop
from jinx_envs import Table, make_game

NAMES = ["Ana", "Bo", "Cy", "Di", "Ed"]
STEP = 16


@pytest.fixture(params=MODES)
def mode(request):
    return request.param


@pytest.fixture
def sent(tmp_path, monkeypatch, mode):
    """Plays a game, and returns each reply to seat 0 as (time, status, headers, body).

    `script(table, seat)` gives each action, or None to make no more. Seat 0 takes a second over a
    move, and the others `pause` seconds. `restart` is when the server is replaced.
    """

    async def think(_, agent, decide, seconds):
        return decide()

    monkeypatch.setattr(AgentThreads, "run", think)
    monkeypatch.setattr(Limiter, "spend", lambda *_: None)
    numbers = count()

    async def watch(lobby, live, token, script, replies):
        transport = httpx.ASGITransport(make_app(lobby))
        headers = {"authorization": f"Bearer {token}"}
        async with httpx.AsyncClient(transport=transport, headers=headers) as http:

            async def call(path, body=None):
                url = f"http://127.0.0.1/api/seat/{path}"
                reply = await http.request("POST" if body else "GET", url, json=body)
                now = asyncio.get_running_loop().time()
                replies.append((now, reply.status_code, reply.headers.raw, reply.text))
                return reply.json()

            await call("about")
            await call("replay")
            view = await call("view")
            while not view["over"]:
                if view["legal"] and (action := script(live.offer(0).table, 0)) is not None:
                    await asyncio.sleep(1)
                    view = await call("move", {"turn": view["turn"], "action": action})
                else:
                    await call("move", {"turn": view["turn"] + 1, "action": 1})  # a refusal
                    view = await call(f"view?tag={view['tag']}&clocks=true")

    async def play(live, seat, script, pause):
        while True:
            while not live.show(seat)["legal"]:
                await live.changed()
            if (action := script(live.offer(seat).table, seat)) is None:
                return
            await asyncio.sleep(pause(live.table, seat))
            if live.offer(seat):
                live.move(seat, live.turn(seat), action)

    async def run(game, seed, script, pause=lambda *_: 2, bots=(), restart=None):
        replies, path = [], tmp_path / f"{next(numbers)}.sqlite"
        seats = [Seat(NAMES[s], "scripted" if s in bots else None) for s in range(game.players)]
        for life, seconds in enumerate([restart, 600] if restart else [600]):
            with closing(Database(path)) as database:
                lobby = Lobby(database, Timing(patience=86400, night_step=STEP, mode=mode))
                if not life:
                    lobby.create(game, seats, seed=seed)
                lobby.resume()
                live, token = lobby.live_table(1), seats_of(database, 1)[0]["token"]
                people = [seat for seat in range(1, game.players) if seat not in bots]
                for seat in people:
                    live.arrive(seat)
                async with asyncio.TaskGroup() as group:
                    tasks = [group.create_task(play(live, s, script, pause)) for s in people]
                    tasks.append(group.create_task(watch(lobby, live, token, script, replies)))
                    await asyncio.sleep(seconds)
                    for task in tasks:
                        task.cancel()
                lobby.close()
        return replies, live.table

    def sent(*args, **kwargs):
        with asyncio.Runner(loop_factory=SimulatedLoop) as runner:
            return runner.run(run(*args, **kwargs))

    return sent


def listed(*moves):
    """A script from each seat's moves in words."""

    def script(table, seat):
        left = moves[seat][sum(actor == seat for actor, _ in table.decisions) :]
        return table.game.parse_action(seat, left[0], table.names) if left else None

    return script


def quiet(table, seat):
    """Nobody does anything of note, until the second day."""
    if (table.true_state.day, table.true_state.night) == (2, 0):
        return None
    names = table.game.named_actions(seat, table.names)
    legal = {names[action]: int(action) for action in table.observe(seat)[1].nonzero()[0]}
    return next(legal[w] for w in ("pass", "bid 0", "no", "choose Ed", *legal) if w in legal)


@cache
def twin_towns():
    """Two seeds that tell seat 0 the same, though only one town wakes anyone on the first night."""
    table, seen = Table("clocktower", players=5, names=NAMES), {}
    for seed in range(2000):
        table.reset(seed)
        woke = bool(table.true_state.night)
        while not table.over and (action := quiet(table, table.seat)) is not None:
            table.play(table.seat, action)
        told = tuple(event.text for event in table.history(0))
        seen[told, woke] = seed
        if not table.over and (told, not woke) in seen:
            return seen[told, False], seen[told, True]
    raise AssertionError("no twins")


def guess_twins(sent):
    """Another secret number, and other sealed entries. The last seat never finishes its own."""
    game, own = make_game("guess", players=3), ["guess 7", "shield"]
    return (
        sent(game, 1, listed(own, ["guess 9", "jinx Ana"], ["guess 200"])),
        sent(game, 2, listed(own, ["guess 150", "shield"], ["guess 7"])),
    )


def auction_twins(sent):
    """Other seats win the first two days, for other sums."""
    game = make_game("auction", players=4, days=3, reveal="none")
    own, nothing = ["bid 0"] * 3, ["bid 0"] * 2
    return (
        sent(game, 1, listed(own, ["bid 3", "bid 1"], nothing, nothing)),
        sent(game, 1, listed(own, nothing, ["bid 5", "bid 0"], ["bid 0", "bid 2"])),
    )


def clocktower_twins(sent, **kwargs):
    """Other characters wake, and take other times over it."""
    game, (asleep, awake) = make_game("clocktower", players=5), twin_towns()
    return (
        sent(game, asleep, quiet, lambda table, _: 13 if table.true_state.night else 2, **kwargs),
        sent(game, awake, quiet, **kwargs),
    )


TWINS = [guess_twins, auction_twins, clocktower_twins]


@pytest.mark.parametrize("twins", TWINS)
def test_a_seat_is_sent_the_same_bytes_at_the_same_times_in_twin_games(sent, twins):
    (first, one), (second, other) = twins(sent)
    assert one.decisions != other.decisions
    assert sum(seat == 0 for seat, _ in one.decisions) >= 2
    assert first == second


@pytest.mark.parametrize("twins", TWINS)
def test_a_leak_planted_in_the_tag_alone_is_caught(sent, twins, monkeypatch):
    describe = LiveTable._describe

    def leaky(live, seat):
        shown = describe(live, seat)
        return {**shown, "tag": f"{hash((shown['tag'], *live.table.decisions)) % 2**64:016x}"}

    monkeypatch.setattr(LiveTable, "_describe", leaky)
    (first, _), (second, _) = twins(sent)
    assert first != second


def dawn(replies):
    return next(time for time, *_, body in replies if '"kind":"dawn"' in body)


def test_a_night_lasts_whole_steps_whoever_woke(sent, mode):
    (first, _), (second, _) = clocktower_twins(sent)
    assert dawn(first) == dawn(second) == (1.5 if mode == BRISK else 4) * STEP


def test_a_night_that_is_not_paced_is_caught(sent, monkeypatch):
    monkeypatch.setattr(type(make_game("clocktower")), "secret_beat", lambda *_: False)
    (first, _), (second, _) = clocktower_twins(sent)
    assert dawn(first) == 0 < dawn(second)


@pytest.mark.parametrize("step", [0, 3])
def test_a_restart_at_night_begins_the_same_step_again_whoever_woke(sent, step, mode):
    restart = step * (4 if mode == BRISK else STEP) + 5  # a brisk night begins again
    unbroken, _ = sent(make_game("clocktower", players=5), twin_towns()[0], quiet)
    (first, _), (second, _) = clocktower_twins(sent, restart=restart)
    assert dawn(first) == dawn(unbroken) + (restart if mode == BRISK else 5)
    assert first == second


def test_a_bot_looks_the_same_as_a_person_who_makes_its_moves(sent, monkeypatch):
    monkeypatch.setattr(ResponseTimes, "wait", lambda *_: 3)
    game = make_game("guess", players=3, rounds=2)
    script = listed(["guess 7", "shield"] * 2, *[["guess 90", "shield"] * 2] * 2)
    with_bot, table = sent(game, 5, script, bots={2})
    names = game.named_actions(2, NAMES[:3])
    moves = [names[action] for seat, action in table.decisions if seat == 2]
    copied = listed(["guess 7", "shield"] * 2, ["guess 90", "shield"] * 2, moves)
    with_person, _ = sent(game, 5, copied, lambda _, seat: seat + 1)
    assert json.loads(with_bot[-1][-1])["over"]
    assert with_bot == with_person
