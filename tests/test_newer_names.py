"""Classes as they could be written for the first release, with names that are now also ours."""

import dataclasses
import json

import pytest

import verlet_nb as vn

from .models import DATA, fingerprint

NAMES = [
    *((vn.Pendulum, name) for name in ("forces", "drive", "add_force", "angular_velocity")),
    *((vn.Spring, name) for name in ("drive", "drive_amplitude", "drive_frequency", "velocity")),
    *((vn.Projectile, name) for name in ("add_force", "forces", "quadratic_drag", "range")),
    (vn.Rain, "start_wet"),
]
WAYS = {
    "parameter": "NAME: float = vn.param(3, 0, 9)",
    "constant": "NAME = 3",
    "property": "NAME = property(lambda self: 3)",
    "in __init__": "def __init__(self, **k): super().__init__(**k); self.NAME = 3",
    "in reset": "def reset(self): super().reset(); self.NAME = 3",
    "in advance": "def advance(self, dt): self.NAME = 3; super().advance(dt)",
}


def written(base, name, way):
    source = f"""
class Mine(base):
    {WAYS[way]}
    def measure(self):
        mine = self.NAME if hasattr(self, "NAME") and self.time else 0
        return {{"mine": mine}} | super().measure()
class Child(Mine):
    pass
"""
    scope = {"base": base, "vn": vn, "__name__": "__main__"}
    exec(source.replace("NAME", name), scope)
    return scope["Child"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("base", "name"), NAMES)
def test_a_subclass_keeps_its_own_name(base, name, way, tmp_path):
    cls = written(base, name, way)
    mine, plain = cls(), base()
    for model in (mine, plain):
        model.step(3)
    assert mine.measure() == {"mine": 3} | plain.measure()
    assert (name in cls.parameters) == (way == "parameter")
    assert {field.name for field in dataclasses.fields(cls)} == cls.parameters.keys()
    mine.picture()
    vn.save(mine, tmp_path / "a.json")
    assert fingerprint(vn.load(tmp_path / "a.json", cls)) == fingerprint(mine)


@pytest.mark.parametrize("way", ["parameter", "in reset", "in advance"])
@pytest.mark.parametrize(("base", "name"), NAMES)
def test_its_version_1_file_still_opens(base, name, way, tmp_path):
    original = DATA / "version-1" / f"{base.__name__}.json"
    data = json.loads(original.read_bytes()) | {"model": "Child", "built_in": False}
    data["parameters" if way == "parameter" else "state"][name] = 5
    (tmp_path / "a.json").write_text(json.dumps(data))
    mine = vn.load(tmp_path / "a.json", written(base, name, way))
    assert mine.measure() == {"mine": 5} | vn.load(original).measure()


def test_a_new_subclass_can_still_use_a_newer_parameter():
    class Pushed(vn.Pendulum):
        angular_velocity = 90

    class Reader(vn.Pendulum):
        def measure(self):
            return super().measure() | {"start": self.angular_velocity}

    for model in (Pushed(), Reader(angular_velocity=90)):
        assert model.measure()["angular_velocity"] == pytest.approx(90)
    assert Reader(angular_velocity=5).measure()["start"] == 5


def test_a_subclass_keeps_its_own_measurements_and_can_read_ours():
    class Mine(vn.Projectile):
        def measure(self):
            return {"work": 7, "range": 8} | super().measure()

    class Reader(vn.Projectile):
        def measure(self):
            ours = super().measure()
            return ours | {"sum": ours["work"] + ours["range"]}

    assert {"work": 7, "range": 8, "thermal": 0}.items() <= Mine().measure().items()
    assert {"work": 0, "range": 0, "sum": 0}.items() <= Reader().measure().items()


def test_a_subclass_s_own_segment_is_still_what_disc_calls():
    class Thick(vn.World):
        def segment(self, start, end, radius=0.1):
            super().segment(start, end, 2 * radius)

    world = Thick(gravity=0)
    world.disc((4, 2), 0.5)
    world.point((4, 2.6))
    world.step()
    assert world.positions[0, 1] == pytest.approx(3)
