"""`NUMBA_DISABLE_JIT=1` runs every game and agent as plain Python, with the same moves."""

import json
import os
import subprocess
import sys

import jinx_agents
import jinx_envs
from jinx_envs.engine.policy import Actor
from jinx_envs.games import GAMES


def moves():
    played = {}
    for game in GAMES:
        for agent in jinx_agents.agent_names(game):
            one_day = {"days": 1, "evil": 0, "payoff": "individual", "players": 2}
            options = one_day if (game, agent) == ("auction", "solver") else {}
            batch = jinx_envs.Batch(game, 1, 0, **options)
            quick = "search:0,0" if agent == "search" else agent  # uncompiled worlds are slow
            actor, step = Actor(batch, quick), batch.reset()
            for _ in range(80 if game == "clocktower" else 8):
                actions = actor.act(step)
                played.setdefault(f"{game} {agent}", []).append(int(actions[0]))
                step = batch.step(actions)
    table = jinx_envs.Table("guess")
    table.reset(0)
    return played | {"rollouts": jinx_envs.rollouts(table, 0, 5, 0).rewards.tolist()}


def test_every_agent_plays_the_same_moves():
    command = [sys.executable, "-W", "error::RuntimeWarning", __file__]
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    assert "compiling" not in done.stderr
    assert json.loads(done.stdout) == moves()


if __name__ == "__main__":
    print(json.dumps(moves()))
