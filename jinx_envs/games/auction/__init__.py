"""The Djinn's auction."""
