"""Turns rules into machine code with Numba, and caches it."""
