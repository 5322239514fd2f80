"""The rules of docs/architecture.md."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYOUT = (ROOT / "docs/architecture.md").read_text("utf-8").split("## Layout")[1].split("## ")[0]
ORDER = [
    n for cell in re.findall(r"^\| (`.*?) \|", LAYOUT, re.M) for n in re.findall(r"`(\w+)", cell)
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text("utf-8")
    for path in (ROOT / "vidannot").rglob("*.py")
}


def imports(module, source):
    """The full name of everything that a module imports, in any of the ways to write that."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{base}.{alias.name}" for alias in node.names)


def upward(module, source):
    def rank(name):
        part = f"{name}.".split(".")[1]
        # The package's own names are those of the Python interface.
        return (
            len(ORDER)
            if part == "__version__"
            else ORDER.index(part if part in ORDER else "folder")
        )

    ours = [name for name in imports(module, source) if name.split(".")[0] == "vidannot"]
    return [name for name in ours if rank(name) < rank(module)]


def test_the_table_lists_every_part():
    assert {name.split(".")[1] for name in MODULES} - {"__init__", "__main__"} == set(ORDER)


def test_imports_run_down_the_table():
    inner = {name: source for name, source in MODULES.items() if name.split(".")[1] in ORDER}
    assert [(name, found) for name in inner if (found := upward(name, inner[name]))] == []


@pytest.mark.parametrize(
    "line",
    [
        "import vidannot.store.database",
        "import vidannot",
        "from vidannot import store",
        "from vidannot import annotate",
        "from ..store.database import Store",
        "def late():\n    from vidannot.cli import app",
    ],
)
def test_every_way_to_import_upward_is_noticed(line):
    assert upward("vidannot.media.video", line)


def test_identifying_and_publishing_never_reach_the_database():
    pure = [name for name in MODULES if name.split(".")[1] in ("identify", "people", "publish")]
    used = {each for name in pure for each in imports(name, MODULES[name])}
    assert {name.rpartition(".")[0] for name in used if ".store" in name} == {
        "vidannot.store.records"
    }
    assert "sqlite3" not in used
