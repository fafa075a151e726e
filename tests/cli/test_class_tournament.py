from helpers import evenhand, write_study


def test_a_study_says_at_the_terminal_who_did_not_play_and_who_erred(tmp_path):
    (tmp_path / "class").mkdir()
    for name, method in (("misspelt", "chose"), ("careless", "choose")):
        source = (
            f"class Mine(Bot):\n    def {method}(self, game, state, moves):\n        return 1 / 0\n"
        )
        (tmp_path / f"class/{name}.py").write_text(f"from evenhand import Bot\n{source}")
    study = {"kind": "tournament", "game": "coin.py", "bots": ["class", "random"], "games": 4}
    write_study(tmp_path, study | {"replays": False})
    errors = evenhand("run", "study.yaml", cwd=tmp_path).stderr
    assert "misspelt.py" in errors and "Mine has no choose()" in errors
    assert "careless.py, line 4" in errors
