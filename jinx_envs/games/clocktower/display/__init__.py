"""A view as sentences, a picture or a web scene."""
