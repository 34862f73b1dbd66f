"""TorchRL's PPO against random opponents: python torchrl_ppo.py GAME [STEPS]"""

import sys

import torch
from tensordict import TensorDict
from tensordict.nn import TensorDictModule, TensorDictSequential
from torchrl import collectors, envs, objectives
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator

from jinx_benchmarks.matches import evaluate
from jinx_envs.adapters.gym_vector import JinxVectorEnv


def train(game, steps=40_960):
    torch.manual_seed(0)
    games = JinxVectorEnv(game, 256, layout="dict", autoreset_mode="Disabled", illegal="raise")
    env = envs.GymWrapper(games, categorical_action_encoding=True)
    env.set_seed(0)
    net, value = (MLP(games.game.layout.size, n, 2, 64) for n in (games.game.actions, 1))
    scores = TensorDictModule(net, ["observation"], ["logits"])
    legal = TensorDictModule(torch.Tensor.bool, ["action_mask"], ["mask"])
    sampling = {"distribution_class": MaskedCategorical, "return_log_prob": True}
    actor = ProbabilisticActor(TensorDictSequential(scores, legal), ["logits", "mask"], **sampling)
    ppo = objectives.ClipPPOLoss(actor, ValueOperator(value), entropy_coeff=0.01)
    optimizer = torch.optim.Adam(ppo.parameters(), lr=3e-3)
    for rollout in collectors.Collector(env, actor, frames_per_batch=2048, total_frames=steps):
        ppo.value_estimator(rollout)  # adds the advantages
        for rows in torch.randperm(2048).repeat(2).split(512):
            losses = ppo(rollout.reshape(-1)[rows])
            optimizer.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimizer.step()
    choose = actor.requires_grad_(False).get_dist
    return lambda seen, mask: choose(TensorDict(observation=seen, action_mask=mask)).probs.numpy()


if __name__ == "__main__":
    game, *steps = sys.argv[1:] or ["guess"]
    print(evaluate(game, train(game, *map(int, steps)), against="random"))
