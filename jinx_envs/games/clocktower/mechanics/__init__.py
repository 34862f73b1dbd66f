"""What abilities are written with: the Grimoire, effects, deaths and information."""
