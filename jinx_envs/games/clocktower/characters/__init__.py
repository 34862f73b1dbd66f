"""A module for each character, with its rules and a `SUMMARY` in our own words."""
