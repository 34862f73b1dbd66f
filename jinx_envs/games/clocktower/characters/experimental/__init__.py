"""The characters that belong to no boxed edition."""
