import pytest

from verlet_nb.live.session import player


class Wall:
    """A clock that only moves when told to."""

    now = 100.0

    def monotonic(self):
        return self.now


@pytest.fixture
def wall(monkeypatch):
    monkeypatch.setattr(player, "time", Wall())
    return player.time
