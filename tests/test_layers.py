"""The shape of the package: what may import what."""

import ast
import graphlib

from .models import ROOT

PACKAGE = ROOT / "verlet_nb"
LAYERS = "core; theory integrators; world chain rain; scenes; lab; storage; figures; live"
LAYERS += "; simple; course; cli __main__"
RANK = {name: rank for rank, layer in enumerate(LAYERS.split(";")) for name in layer.split()}
HOMES = {"matplotlib": "figures", "ipywidgets": "live", "ipycanvas": "live", "IPython": "live"}

TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    """The dotted name of all that it imports, in a function or under TYPE_CHECKING too."""
    package = ["verlet_nb", *module.split(".")[:-1]]
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else []
            source = node.module.split(".") if node.module else []
            yield from ([*base, *source, alias.name] for alias in node.names)


def our_modules(module):
    for first, *rest in imports(module):
        if first == "verlet_nb":
            options = rest, rest[:-1], [*rest, "__init__"], [*rest[:-1], "__init__"]
            yield next(name for name in map(".".join, options) if name in TREES)


def test_imports_point_one_way():
    for module in TREES.keys() - {"__init__"}:
        own = module.split(".")[0]
        for first, *_ in imports(module):
            assert HOMES.get(first, own) == own, f"{module} imports {first}"
        for other in set(our_modules(module)) - {"__init__"}:
            assert RANK[other.split(".")[0]] <= RANK[own], f"{module} imports {other}"
            if own in ("live", "figures", "lab", "storage") and other.startswith(
                ("scenes", "chain", "rain")
            ):
                assert other == "scenes.catalog", f"{module} knows a particular model"


def test_a_session_knows_no_widget():
    for module in (name for name in TREES if name.startswith("live.session.")):
        assert not {first for first, *_ in imports(module)} & HOMES.keys(), module
        for other in our_modules(module):
            assert other.startswith("live.session.") or not other.startswith("live."), module


def test_there_are_no_import_circles():
    order = graphlib.TopologicalSorter({name: set(our_modules(name)) for name in TREES})
    assert len(list(order.static_order())) == len(TREES)


def test_only_world_py_knows_world_and_neither_solver_knows_the_other():
    for module in (name for name in TREES if name.startswith("world.") and name != "world.world"):
        for other in our_modules(module):
            assert other not in ("world.world", "core.model"), f"{module} imports {other}"
            if other.startswith(("world.classic", "world.accurate")):
                assert other.split(".")[1] == module.split(".")[1], f"{module} imports {other}"


def test_the_accurate_solver_has_no_threshold_outside_tolerances_py():
    """Small whole numbers and a half belong to formulas. A named constant explains itself."""
    for module in (name for name in TREES if name.startswith("world.accurate")):
        functions = (node for node in ast.walk(TREES[module]) if isinstance(node, ast.FunctionDef))
        for node in (node for function in functions for node in ast.walk(function)):
            if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
                assert node.value in (0, 0.5, 1, 2, 3, 4, 6), f"{module}, line {node.lineno}"
