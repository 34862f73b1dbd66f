"""A program written against a release keeps working. Additions pass; nothing else does."""

import pytest
from needs import need

from golden import store, surface
from golden.signatures import broken


def each_release(part):
    surfaces = store.read_surfaces(part)
    return pytest.mark.parametrize("released", surfaces.values(), ids=list(surfaces))


@each_release("names")
def test_names_keep_their_paths_parameters_and_members(released):
    need("sb3_contrib")
    need("pyspiel")
    # Those that need Minari are checked with the pipelines.
    released = {name: facts for name, facts in released.items() if ".offline" not in name}
    assert broken(released, surface.names_now(released)) == []


@each_release("commands")
def test_commands_keep_their_flags(released):
    assert broken(released, surface.commands_now(released)) == []


@each_release("modules")
def test_modules_still_run_as_commands(released):
    now = {}
    for module in {name.split()[2] for name in released}:
        now |= surface.module_facts(module, parses=f"python -m {module} --help" in released)
    assert broken(released, now) == []


@each_release("routes")
def test_servers_keep_their_routes_and_pages(released):
    pages = {name.split()[-1] for name in released if " page " in name}
    assert broken(released, surface.route_facts(pages)) == []


@each_release("games")
def test_games_keep_their_ids_options_agents_and_presets(released):
    assert broken(released, surface.game_facts()) == []
