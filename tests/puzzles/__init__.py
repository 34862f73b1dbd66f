"""Published logic puzzles, replayed on the rules."""
