"""Strangers: scripted players whose style is drawn afresh for each seat of each game.

Each game has a module, whose `make(game)` plays the practice styles and whose
`make(game, styles)` plays any others.
"""
