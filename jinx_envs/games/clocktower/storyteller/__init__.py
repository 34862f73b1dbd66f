"""The Storyteller's choices: what is legal, what is usual, and a caller's presets."""
