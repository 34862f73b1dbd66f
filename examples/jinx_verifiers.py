"""A game as a verifiers taskset: `python examples/jinx_verifiers.py MODEL BASE_URL`."""

import asyncio
import itertools
import sys
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf
from openai import AsyncOpenAI

import jinx_envs

__all__ = ["ChatHarness", "JinxEnv", "JinxTaskset"]  # verifiers finds its plugins here

PENALTY = 0.25  # for each replaced move


class JinxTasksetConfig(vf.TasksetConfig):
    game: str = "guess"
    opponents: str = "stranger"


class Deal(vf.TaskData):
    game: str
    opponents: str
    seed: int


class JinxTask(vf.Task[Deal, vf.State, vf.TaskConfig]):
    pass


def dealt(game: str, opponents: str, seed: int) -> Any:
    seat = seed % jinx_envs.make_game(game).players
    env = jinx_envs.text_env(game, seats=[seat], opponents=opponents, conversation=True)
    env.reset(seed=seed)
    return env


class JinxTaskset(vf.Taskset[JinxTask, JinxTasksetConfig]):
    INFINITE = True

    def load(self) -> Iterator[JinxTask]:
        for seed in itertools.count():
            deal = {"game": self.config.game, "opponents": self.config.opponents, "seed": seed}
            env = dealt(**deal)
            if not env.table.over:  # a game can end before a seat has any choice
                rules, first = (each["content"] for each in env.messages(env.agent_selection))
                yield JinxTask(Deal(system_prompt=rules, prompt=first, **deal), self.config.task)


class JinxEnvConfig(vf.EnvConfig):
    player: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class JinxEnv(vf.Env[JinxEnvConfig]):
    async def run(self, task: Any, agents: Any) -> None:
        env = dealt(task.data.game, task.data.opponents, task.data.seed)
        async with agents.player.interaction(task) as player:
            turn = await player.turn()
            while not turn.terminated:
                # A reply that was cut off is no move, or "guess 150" could be read as 15.
                env.step("" if player.trace.is_truncated else turn.last_reply)
                if env.table.over:
                    break
                turn = await player.turn(env.last()[0])
        seat = env.game.agents.index(env.agent_selection)
        player.trace.record_reward("return", env.table.returns[seat], 1.0)
        player.trace.record_reward("replaced", -env.last()[4]["replaced"], PENALTY)


class ChatHarness(vf.Harness[vf.HarnessConfig]):
    """One call a turn, from this process. The stock harnesses install and start a program."""

    APPENDS_SYSTEM_PROMPT = SUPPORTS_RESUME = True
    EXECUTES_CODE = NEEDS_CONTAINER = False

    async def launch(
        self, ctx: Any, trace: Any, runtime: Any, endpoint: str, secret: str, tools: Any, data: Any
    ) -> vf.ProgramResult:
        rules, prompt = self.resolve_prompt(data)
        turns = [("user", prompt)] if isinstance(prompt, str) else _turns(prompt)
        messages = [{"role": role, "content": text} for role, text in [("system", rules), *turns]]
        async with AsyncOpenAI(base_url=endpoint, api_key=secret) as client:
            await client.chat.completions.create(model=ctx.model, messages=messages)
        return vf.ProgramResult(0, "", "")


def _turns(messages: Any) -> list[tuple[str, str]]:
    return [(message.role, message.content or "") for message in messages]


async def episodes(model: str, base_url: str, count: int = 4) -> list[Any]:
    env = JinxEnv(JinxEnvConfig(taskset={"id": "jinx_verifiers"}))
    client = vf.EvalClientConfig(base_url=base_url, api_key_var="OPENAI_API_KEY")
    async with env.serving():
        tasks = itertools.islice(env.taskset.load(), count)
        context = vf.ModelContext(model, client)
        return await asyncio.gather(*(env.run_episode(task, context) for task in tasks))


if __name__ == "__main__":
    from jinx_verifiers import episodes as run  # the classes as verifiers imports them

    for episode in asyncio.run(run(*sys.argv[1:3])):
        print([trace.reward for trace in episode.traces], episode.errors)
