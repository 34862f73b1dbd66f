"""What a game is made of: its state, its events and the forms of a declaration."""
