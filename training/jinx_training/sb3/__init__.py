"""Stable-Baselines3: its `VecEnv`, the MaskablePPO learner, and the reader of its archives."""
