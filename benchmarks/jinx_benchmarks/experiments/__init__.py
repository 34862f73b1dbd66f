"""The studies and figures that the docs report."""
