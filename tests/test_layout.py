import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("vidannot"):
            yield from node.module.split(".")[1:2] or [alias.name for alias in node.names]


def test_imports_run_down_the_table_in_the_docs():
    layout = (ROOT / "docs/architecture.md").read_text("utf-8").split("## ")[1]
    order = [
        name
        for cell in re.findall(r"^\| (`.*?) \|", layout, re.M)
        for name in re.findall(r"`(\w+)", cell)
    ]
    upward = [
        (str(path), imported)
        for path in (ROOT / "vidannot").rglob("*.py")
        if not (part := path.relative_to(ROOT).parts[1].removesuffix(".py")).startswith("_")
        for imported in imported_parts(path)
        if imported != "__version__" and order.index(imported) < order.index(part)
    ]
    assert upward == []
