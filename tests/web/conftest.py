import pytest

from serving import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One with every installed game."""
    with Server(tmp_path_factory.mktemp("server"), "--seed", 1) as running:
        yield running
        assert running.errors.read_text() == ""
