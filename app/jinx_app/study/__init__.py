"""Studies in which people play the bots: their design, their pages and their results."""
