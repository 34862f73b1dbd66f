"""SuperSuit and others make their envs by pickling one, often after a reset and with no seed."""

import copy
import pickle

import gymnasium
import pytest

import jinx_envs


def table_seed(env):
    return env.unwrapped.table.seed


KINDS = {
    "table": (lambda: jinx_envs.Table("guess"), lambda table: table.seed),
    "batch": (lambda: jinx_envs.Batch("guess", 2), lambda batch: batch.seeds()[1]),
    "aec": (lambda: jinx_envs.env("guess"), table_seed),
    "parallel": (lambda: jinx_envs.parallel_env("guess"), table_seed),
    "gymnasium": (lambda: gymnasium.make("jinx/Guess-v0").unwrapped, table_seed),
    "vector": (
        lambda: gymnasium.make_vec("jinx/Guess-v0", 2),
        lambda env: env.learner.batch.seeds()[1],
    ),
    "with_jinx": (
        lambda: jinx_envs.with_jinx(jinx_envs.parallel_env("guess")),
        lambda env: env._key,
    ),
}
every_kind = pytest.mark.parametrize(("make", "luck"), KINDS.values(), ids=KINDS)


def next_deals(env, luck):
    deals = set()
    for twin in [env, copy.deepcopy(env), *(pickle.loads(pickle.dumps(env)) for _ in range(6))]:
        twin.reset()
        deals.add(luck(twin))
    return len(deals)


@every_kind
@pytest.mark.parametrize("resets", [0, 1, 2])
def test_copies_of_an_env_that_never_had_a_seed_deal_different_games(make, luck, resets):
    env = make()
    for _ in range(resets):
        env.reset()
    assert next_deals(env, luck) == 8


@every_kind
def test_copies_of_a_seeded_env_deal_the_same_games(make, luck):
    env = make()
    env.reset(seed=0)
    env.reset()
    assert next_deals(env, luck) == 1
