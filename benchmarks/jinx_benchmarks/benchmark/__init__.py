"""One seat among held-out strangers."""
