"""What the auction does to a Clocktower script: the games, their statistics and the figure."""
