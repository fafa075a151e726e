import os
from types import SimpleNamespace

import pytest

import evenhand as api
from evenhand import Bot, InputError, hookimpl
from evenhand.loading.registry import Registry, plural, registry
from evenhand.protocol import hookspecs
from evenhand.protocol.specs import parse_spec
from helpers import ROOT, evenhand

DOCS = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
HOOKS = [name for name in vars(hookspecs) if name.startswith("evenhand_")]


def plugin(**hooks):
    return SimpleNamespace(**{name: hookimpl(lambda f=f: f) for name, f in hooks.items()})


@pytest.mark.parametrize("hook", HOOKS)
def test_every_hook_is_documented_and_used_by_a_built_in(hook):
    assert f"`{hook}`" in DOCS
    assert {f"evenhand_{plural(kind)}": e for kind, e in registry().entries.items()}[hook]


def test_every_public_name_is_documented():
    assert [name for name in api.__all__ if f"`{name}" not in DOCS] == []


def test_two_bots_of_one_name_for_one_game_are_an_error():
    found = Registry()
    for package, game in (("a", "pig"), ("b", "pig"), ("c", "other")):
        found.add(plugin(evenhand_bots=[type("Twin", (Bot,), {"game": game})]), package)
    with pytest.raises(InputError, match=r"two bots for pig are named 'twin': a .* and b"):
        found.find("bot", "twin", "pig")
    assert found.find("bot", "twin", "other").game == "other"
    assert len(found.problems()) == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("import evenhand\n@evenhand.hookimpl\ndef evenhand_gaems(): ...", "evenhand_gaems"),
        (
            "import evenhand\n@evenhand.hookimpl\ndef evenhand_bots(): return [3]",
            "subclasses of Bot",
        ),
    ],
)
def test_a_broken_plugin_is_named_and_stops_no_other(tmp_path, source, cause):
    info = tmp_path / "bad-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: bad\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[evenhand]\nbad_game = bad_game\n")
    (tmp_path / "bad_game.py").write_text(source)
    done = evenhand("list", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert "bad_game (bad) failed to load" in done.stderr and cause in done.stderr
    assert "top_trumps" in done.stdout


def test_specs_nest_in_brackets():
    spec = "fairness:smart=(mcts:playouts=50,deviation=0.1), dummy=random"
    values = {"smart": "mcts:playouts=50,deviation=0.1", "dummy": "random"}
    assert parse_spec(spec) == ("fairness", values)


@pytest.mark.parametrize("spec", ["", ":a=1", "a:b", "a:b=(c", "a:b=c)", "a:b=1,b=2", "a:=1"])
def test_a_malformed_spec_is_refused(spec):
    with pytest.raises(InputError):
        parse_spec(spec)
