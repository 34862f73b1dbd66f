"""The characters of Bad Moon Rising."""
