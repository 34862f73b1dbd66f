"""The released names that `tests/golden/test_surface.py` leaves out, since they need Minari."""

from golden import store, surface
from golden.signatures import broken
from needs import need

need("minari")


def test_the_offline_names_keep_their_parameters():
    for names in store.read_surfaces("names").values():
        released = {name: facts for name, facts in names.items() if ".offline" in name}
        assert released
        assert broken(released, surface.names_now(released)) == []
