"""A fingerprint of the loops' source, so that code compiled from another source is never run."""

from pathlib import Path

PACKAGE = Path(__file__).parents[2]
# The signs of a file with loops, or with their tables
MARKS = b"@kernel", b"@helper", b"@inlined", b"(Row)", b"class Row:", b"class Frame"


def files() -> dict[Path, bytes]:
    """Those with loops or their constants, and the content of each."""
    sources = {path: path.read_bytes() for path in PACKAGE.rglob("*.py")}
    return {
        path: source
        for path, source in sources.items()
        if path.name in ("tolerances.py", "reactions.py")
        or path.parent.name == "jit"
        or any(mark in source for mark in MARKS)
    }


def fingerprint(*more: object) -> str:
    """Of those files and of `more`. It is the same on every kind of computer."""
    import hashlib

    return hashlib.sha256(b"".join(sorted(files().values())) + repr(more).encode()).hexdigest()[:16]
