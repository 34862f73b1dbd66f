"""The characters of Sects & Violets."""
