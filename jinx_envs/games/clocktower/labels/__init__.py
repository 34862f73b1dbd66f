"""Exact labels for what seats say: sincere, true and possible."""
