"""Enters a game in our registry, PettingZoo's two and Gymnasium's."""

from typing import Any

import gymnasium
import pettingzoo

from jinx_envs.engine.game import Game
from jinx_envs.engine.registry import add_game, game_names


def gymnasium_id(name: str, version: int) -> str:
    return f"jinx/{name.title().replace('_', '')}-v{version}"


def register_everywhere(name: str, game: str | type[Game[Any]], version: int) -> None:
    known = name in game_names()
    add_game(name, game)
    if known:
        return
    for api, entry in (("aec", "jinx_envs:env"), ("parallel", "jinx_envs:parallel_env")):
        pettingzoo.register(
            api, f"jinx/{name}-v{version}", entry_point=entry, kwargs={"game": name}
        )
    gymnasium.register(
        gymnasium_id(name, version),
        entry_point="jinx_envs.adapters.gym_env:JinxGymEnv",
        vector_entry_point="jinx_envs.adapters.gym_vector:JinxVectorEnv",
        kwargs={"game": name},
    )
