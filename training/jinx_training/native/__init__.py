"""Jinx's own learner: PPO directly on `Batch`, learning from every seat that it plays."""
