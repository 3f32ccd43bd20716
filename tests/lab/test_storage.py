import collections
import json
import random

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb import course
from verlet_nb.scenes.catalog import BUILT_IN
from verlet_nb.storage.migrations import RENAMED_1

from ..models import DATA, Ball, fingerprint
from ..test_copies import SAVABLE
from ..test_start import set_up_at_random
from . import students, students_2
from .outcomes import outcomes

FIXTURES = sorted((DATA / "version-1").glob("*.json"))
CASES = sorted([*DATA.glob("version-1/cases/*.json"), *DATA.glob("version-[23]/**/*.json")])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "модель 模型.JSON"


@pytest.mark.parametrize("scene", BUILT_IN.values())
def test_a_loaded_model_continues_bit_for_bit(scene, path):
    model = scene()
    model.step(8)
    if isinstance(model, vn.World):
        model.rope((1, 3), (2, 3), 3, color="teal")
        model.unlink(len(model.links) - 1)
        model.grab(model.positions[-1])
    vn.save(model, path)
    loaded = vn.load(str(path))
    for each in (model, loaded):
        each.step(8)
    assert type(loaded) is scene and fingerprint(loaded) == fingerprint(model)


def test_there_is_a_version_1_file_of_each_simulation_that_it_had():
    newer = {"Incline", "Atwood", "StandingWave", "Carts", "Cradle", "Rolling", "Gas", "Orbit"}
    assert {path.stem for path in FIXTURES} == BUILT_IN.keys() - newer - {"Seesaw", "YoYo"}


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_version_1_files_open_whole(fixture):
    expected = json.loads((DATA / "version-1-measurements.json").read_bytes())[fixture.stem]
    model = vn.load(fixture)
    saved, again = json.loads(fixture.read_bytes()), json.loads(fingerprint(model))
    assert saved["parameters"].items() <= again["parameters"].items()
    for name, value in saved["state"].items():
        if isinstance(value, dict) and "table" in value:
            kind, table = name[1:], again["state"][name[1:]]["table"]
            for column, values in value["table"].items():
                column = column.replace("built_length", "length")
                if column == "built_pinned":
                    (twin := model.copy()).reset()
                    assert twin.pinned.tolist() == values["array"]
                else:
                    assert values == table.get(column, again["state"].get(column)), (kind, column)
        elif name == "bodies":
            for was, now in zip(value, again["state"][name], strict=True):
                assert was["body"].items() <= now["body"].items()
        elif name not in ("_by_hand", "_placed"):  # the cases below show what Reset does with them
            assert value == again["state"][RENAMED_1.get(name, name.lstrip("_"))], name
    model.step(5)
    measured = model.measure()
    if isinstance(model, vn.World) and model.solver == "accurate":
        assert measured["energy"] == pytest.approx(expected["energy"], rel=0.01)  # see CORRECTED
        expected = {name: expected[name] for name in expected.keys() & {"broken", "stars", "won"}}
    assert {name: measured[name] for name in expected} == pytest.approx(
        expected, rel=1e-6, abs=1e-9
    )


EXACT = ("time", "lengths", "pinned", "intact", "traced", "held", "bodies")
# In these, links, contacts or soft parts meet, which the releases solved in turns and not truly.
# tests/world holds such motion to the right values.
CORRECTED = {"Bridge", "Ragdoll", "Shapes", "Spider", "Tree", "Walker", "HangingRope"}
CORRECTED |= {"game-in-play", "parts-added-in-motion", "world-by-hand"}
CORRECTED |= {"world-changed-in-motion", "scene-paid-out", "scene-cut-and-held"}
# In these, version 3 had the wrong friction in a hit, or limits that ignored the parts' sizes.
CORRECTED_3 = {"Shapes", "Walker", "boxes", "every-kind-of-part", "pile-that-settles", "rods"}
CORRECTED_3 |= {"resting-on-a-peg", "solid-links", "box-in-the-hand"}


def allowed_error(case, version, stage, name):
    """From what a release measured with the accurate solver; None if that has been corrected."""
    early = version < 3
    if early and name == "tension":  # it was that of the last frame, and 0 at the start
        return None
    if stage.startswith("went on") and name not in EXACT:
        corrected = 0.05 * (case in CORRECTED) if early else 0.005 * (case in CORRECTED_3)
        return corrected or 1e-4 if name == "positions" else None
    if (case, stage, name) == ("solid-links", "opened", "tension"):
        return None  # its box now lies 2.5 mm closer to the rope, and has yet to get there
    spanned = early and case in ("CutTheRope", "HangingRope")  # a rope between two pins was elastic
    return 0.01 if spanned and name in ("potential", "energy", "elastic", "work") else 1e-9


# The release's Reset dropped the push that these were given before their first step.
PUSHED = {"scene-kicked-not-yet-stepped", "scene-pushed-not-yet-stepped"}
PUSHED |= {"subclass-pushed-not-yet-stepped"}


class Geared(vn.Spring):
    """This and the next have followed the changelog's step, and renamed their own names."""

    my_velocity = 3

    def measure(self):
        return super().measure() | {"gear": self.my_velocity}


class Tachometer(vn.Pendulum):
    def advance(self, dt):
        super().advance(dt)
        self.my_angular_velocity = super().measure()["angular_velocity"]


def opened(fixture):
    name = json.loads(fixture.read_bytes())["model"]
    homes = globals(), vars(students), vars(students_2), vars(course)
    return vn.load(fixture, next((home[name] for home in homes if name in home), None))


@pytest.mark.filterwarnings("error", "ignore:'angular_velocity' is a", "ignore:This file's v is")
@pytest.mark.parametrize("resaved", [False, True])
@pytest.mark.parametrize("fixture", CASES, ids=lambda path: path.relative_to(DATA).as_posix())
def test_released_files_open_go_on_and_reset_as_they_did(fixture, resaved, path):
    model, version = opened(fixture), json.loads(fixture.read_bytes())["version"]
    if resaved:
        vn.save(model, path)
        model = opened(path)
    expected = json.loads((DATA / f"version-{version}-outcomes.json").read_bytes())[fixture.stem]
    if fixture.stem in PUSHED:
        expected |= {"reset": expected["opened"], "went on again": expected["went on"]}
    accurate = isinstance(model, vn.World) and model.solver == "accurate"
    for stage, seen in outcomes(model).items():
        for name, value in expected[stage].items():
            error = allowed_error(fixture.stem, version, stage, name) if accurate else 1e-9
            if error is None or (version, name, stage[:7]) == (1, "energy_removed", "went on"):
                continue  # version 1 counted the gains taken back, and not the solver's losses
            is_rebuilt = fixture.stem.startswith("scene-drive") and stage not in (
                "opened",
                "went on",
            )
            if is_rebuilt and name not in ("displacement", "velocity", "time"):
                continue  # a new start hangs it from higher up, so that it cannot reach the top
            if (version, name) == (2, "range") and value == pytest.approx(expected[stage]["x"] - 1):
                continue  # in the air, version 2 gave where it was, and not where it will land
            if (version, fixture.stem) == (2, "Atwood") and name in ("lengths", "intact", "bodies"):
                continue  # its string has become a link
            if isinstance(value, (float, list)):
                value = pytest.approx(value, rel=1e-6, abs=error, nan_ok=True)
            assert seen[name] == value, (stage, name)


def holds(new, old):
    """Has `new` all that `old` has? A table or a body may have gained entries."""
    if isinstance(old, dict):
        new, old = (dict(each.get("dict", each)) for each in (new, old))
        if "rigids" in old:  # the centre of a rod or a box has gained its angle and its spin
            rows = (old["rigids"]["table"][name]["array"] for name in ("a", "height"))
            for first, height in zip(*rows):
                for name in ("spins", "turns"):
                    new[name]["array"][first + (4 if height else 1)] = 0.0
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("fixture", sorted(DATA.glob("version-3/**/*.json")), ids=lambda p: p.stem)
def test_version_3_files_lose_no_value(fixture):
    saved, again = json.loads(fixture.read_bytes()), json.loads(fingerprint(opened(fixture)))
    for section in ("parameters", "state", "attributes", "start"):
        assert holds(again[section], saved[section]), section


def test_an_older_file_names_what_it_takes_for_the_user_s_change():
    with pytest.warns(UserWarning, match="This file's v is not what a new model starts with"):
        opened(DATA / "version-2" / "cases" / "subclass-pushed-not-yet-stepped.json")


def test_a_class_whose_name_is_now_a_parameter_s_loses_nothing():
    cases = DATA / "version-2" / "cases"
    with pytest.warns(UserWarning, match="now called 'my_angular_velocity'"):
        model = vn.load(cases / "subclass-tachometer.json", students_2.Tachometer)
    assert model.my_angular_velocity == model.measure()["angular_velocity"] != 0
    geared = vn.load(cases / "subclass-geared.json", students_2.Geared)
    assert geared.measure() == vn.load(cases / "subclass-geared.json", Geared).measure()


@pytest.mark.parametrize("frames", [0, 5])
@pytest.mark.parametrize("cls", [vn.Rope, vn.World, vn.Rain, vn.Chain, students.Wave, Ball])
@pytest.mark.parametrize("seed", range(3))
def test_a_file_holds_the_start(cls, seed, frames, path):
    model = cls()
    set_up_at_random(model, np.random.default_rng(seed), functions=False)
    model.step(frames)
    vn.save(model, path)
    loaded = vn.load(path, cls)
    for each in (model, loaded):
        each.reset()
        each.step(3)
    assert loaded.measure() == model.measure()


def test_a_new_attribute_on_world_stops_no_file_from_loading(monkeypatch):
    monkeypatch.setattr(vn.World, "build", lambda self: setattr(self, "_novelty", 0))
    assert vn.load(DATA / "version-1" / "World.json")._novelty == 0


@pytest.mark.parametrize("scene", BUILT_IN.values())
def test_a_built_in_model_declares_all_its_state(scene):
    model = scene()
    model.step(2)
    model.picture()
    saved = json.loads(fingerprint(model))
    assert saved["attributes"] == {}


class Hoard(vn.Model):
    def reset(self):
        self.things = {(1, 2): [2j, float("inf"), None, {3}, range(4), np.float32(0.1), "é"]}
        self.recent = collections.deque([np.eye(2, dtype=int)], 5)
        self.dice = random.Random(1), np.random.default_rng(1)

    def advance(self, dt):
        self.recent.append(sum(die.random() for die in self.dice))


def test_a_student_s_class_is_passed_in(path):
    model = Hoard()
    model.step(2)
    vn.save(model, path)
    with pytest.raises(ValueError, match=r"pass the class, vn.load\(path, Hoard\)"):
        vn.load(path)
    with pytest.raises(ValueError, match="holds a 'Hoard', not a 'Ball'"):
        vn.load(path, Ball)
    loaded = vn.load(path, Hoard)
    loaded.step()
    model.step()
    assert loaded.things == model.things and fingerprint(loaded) == fingerprint(model)


def test_what_cannot_be_saved_leaves_the_old_file(path):
    path.write_text("old")
    model = Hoard()
    model.things = object()
    with pytest.raises(TypeError, match="cannot save Hoard.things"):
        vn.save(model, path)
    assert path.read_text() == "old"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_edited_in_notepad_loads(path, encoding):
    text = (DATA / "version-1" / "Rope.json").read_text()
    text = text.replace('"gravity": 9.81', '"gravity": 2').replace("\n", "\r\n")
    path.write_bytes(text.encode(encoding))
    rope = vn.load(path)
    assert rope.gravity == 2 and rope.time > 0


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: "", "empty"),
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "time,angle\n0,1", "not JSON"),
        (lambda text: "// Monday\n" + text, "has no comments.*line 1"),
        (lambda text: '{"cells": []}', "vn.save did not write it"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer.*update verlet_nb"),
        (lambda text: text.replace('"Rope"', '"os.system"'), "model cannot be 'os.system'"),
        (lambda text: text.replace("9.81", "9,81"), "not valid JSON.*line 8"),
        (lambda text: text.replace("9.81", '"heavy"'), "gravity must be a number"),
        (lambda text: text.replace('"gravity"', '"gravty"'), "Did you mean 'gravity'"),
        (lambda text: text.replace('"segments": 20', '"segments": 9', 1), "segments is now 9"),
        (lambda text: text.replace('"array": [1, 2,', '"array": [99, 2,'), "inconsistent.*99"),
        (lambda text: text.replace('"held": null', '"held": 500'), "inconsistent.*500"),
        (lambda text: text.replace('"held"', '"step"'), "lacks 'held'"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(path, damage, words):
    path.write_text(damage((DATA / "version-1" / "Rope.json").read_text()))
    with pytest.raises(ValueError, match=words):
        vn.load(path)


def test_whole_numbers_may_have_a_point(path):
    original = DATA / "version-1" / "Pendulum.json"
    path.write_text(json.dumps(json.loads(original.read_bytes(), parse_int=float)))
    assert vn.load(path).measure() == vn.load(original).measure()


@pytest.mark.filterwarnings("ignore:Reset could not")
@pytest.mark.parametrize("resaved", [False, True])
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_a_damaged_state_is_refused_or_works(fixture, resaved, path):
    dice = random.Random(1)
    model = vn.load(fixture)
    model.dt /= 2  # so that the file holds its start too
    content = fingerprint(model) if resaved else fixture.read_bytes()
    for _ in range(25):
        data = json.loads(content)
        holder, key = data, dice.choice(["state", "start"]) if resaved else "state"
        while isinstance(holder[key], (dict, list)) and holder[key] and dice.random() < 0.9:
            holder = holder[key]
            key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = dice.choice([None, -1, 10**6, "x", [], 0.5])
        path.write_text(json.dumps(data))
        try:
            model = vn.load(path)
        except ValueError as error:
            assert str(error).startswith("cannot load")
        else:
            model.step()
            model.picture()
            model.reset()


def test_the_destination_is_checked_first(tmp_path):
    for target, error in (
        (tmp_path, IsADirectoryError),
        (tmp_path / "no" / "a.gif", FileNotFoundError),
    ):
        with pytest.raises(error):
            vn.save(Ball(), target)
    with pytest.raises(FileNotFoundError, match="no folder"):
        vn.animate(Ball(fails_at=0), tmp_path / "no" / "a.gif")


@pytest.mark.parametrize(("name", "value"), [("lengths", -1), ("positions", np.nan)])
def test_a_state_that_could_not_be_loaded_is_not_saved(path, name, value):
    rope = vn.Rope()
    vn.save(rope, path)
    getattr(rope, name)[1] = value
    with pytest.raises(ValueError, match=f"cannot save this Rope.*{name[:-1]}"):
        vn.save(rope, path)
    assert fingerprint(vn.load(path)) == fingerprint(vn.Rope())


@pytest.mark.parametrize("scene", [*BUILT_IN.values(), students.Wave, *SAVABLE])
@pytest.mark.parametrize("backwards", [False, True])
def test_the_order_of_the_keys_does_not_matter(scene, backwards, path):
    def ordered(pairs):
        return dict(sorted(pairs, reverse=backwards))

    model = scene()
    path.write_text(json.dumps(json.loads(fingerprint(model), object_pairs_hook=ordered)))
    loaded = vn.load(path, scene)
    for each in (model, loaded):
        each.step(3)
    assert loaded.measure() == model.measure()


@pytest.mark.parametrize("target", ["state.bodies", "state.nothing", "state.traced[9]"])
def test_a_reference_that_leads_nowhere_is_refused(target, path):
    data = json.loads(fingerprint(vn.Rope()))
    data["state"]["bodies"] = {"same_as": target}
    path.write_text(json.dumps(data))
    with pytest.raises(ValueError, match="cannot load.*bodies"):
        vn.load(path)
