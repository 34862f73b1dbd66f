"""Every agent against every other, on shared deals."""
