"""Whole games that fit what one seat was told, and their weights."""
