"""Self-play with RLlib's PPO and action masks: python examples/rllib_ppo.py GAME [steps]"""

import sys

import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from ray.tune import register_env

import jinx_envs
from jinx_benchmarks.matches import evaluate


def configure(game, batch=1000):
    register_env(game, lambda options: PettingZooEnv(jinx_envs.env(game, **options)))
    options = {"layout": "rllib", "illegal": "raise"}
    return (
        PPOConfig()
        .environment(game, env_config=options, disable_env_checking=True)  # it ignores masks
        .env_runners(num_env_runners=0, batch_mode="complete_episodes")
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(module_class=ActionMaskingTorchRLModule))
        .training(train_batch_size_per_learner=batch, num_epochs=4, lr=1e-3, entropy_coeff=0.01)
        .debugging(seed=0)
    )


if __name__ == "__main__":
    game, steps = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 15_000
    algorithm = configure(game).build_algo()
    while algorithm.train()["num_env_steps_sampled_lifetime"] < steps:
        pass

    def policy(observation, mask):
        seen = {"observations": torch.tensor(observation), "action_mask": torch.tensor(mask) * 1.0}
        output = algorithm.get_module("shared").forward_inference({"obs": seen})
        return output["action_dist_inputs"].detach().softmax(-1).numpy()

    result = evaluate(game, policy, against="random", games=2000)
    print(f"win rate against random: {result.win_rate:.3f} ({result.low:.3f} to {result.high:.3f})")
