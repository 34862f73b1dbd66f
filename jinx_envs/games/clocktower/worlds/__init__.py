"""How the sampler of worlds is steered through Clocktower, and how it weighs talk."""
