"""The course of a game, from the deal through each night and day."""
