"""The rules stated a second time, to check the first. Nothing here is used in play."""
