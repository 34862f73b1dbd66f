"""The characters of Trouble Brewing."""
