"""Self-play with RLlib's PPO and action masks: python rllib_ppo.py GAME [STEPS]"""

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
    config = PPOConfig().debugging(seed=0)
    config.environment(game, env_config=options, disable_env_checking=True)  # it ignores masks
    config.env_runners(num_env_runners=0, batch_mode="complete_episodes")
    config.multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
    config.rl_module(rl_module_spec=RLModuleSpec(module_class=ActionMaskingTorchRLModule))
    config.training(train_batch_size_per_learner=batch, num_epochs=4, lr=1e-3, entropy_coeff=0.01)
    return config


if __name__ == "__main__":
    game, *steps = sys.argv[1:] or ["guess"]
    algorithm, total = configure(game).build_algo(), int(steps[0]) if steps else 15_000
    while algorithm.train()["num_env_steps_sampled_lifetime"] < total:
        pass

    def policy(observation, mask):
        seen = {"observations": torch.tensor(observation), "action_mask": torch.tensor(mask) * 1.0}
        output = algorithm.get_module("shared").forward_inference({"obs": seen})
        return output["action_dist_inputs"].detach().softmax(-1).numpy()

    print(evaluate(game, policy, against="random", games=2000))
