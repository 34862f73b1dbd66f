"""Properties that must hold for any input that Hypothesis can make."""
