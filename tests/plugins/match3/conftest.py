from pathlib import Path

import pytest


@pytest.fixture
def juicy():
    path = Path(__file__).parents[4] / "shared/data/match3/juicy-match-levels.xml"
    if not path.is_file():
        pytest.skip("Juicy Match's levels in ../shared/data are not here")
    return path
