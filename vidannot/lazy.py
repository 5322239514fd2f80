"""Names of a package that load on first use."""

import sys
from importlib import import_module


def load_on_use(package: str, names_by_module: dict[str, str]) -> None:
    """Give the package these names, which are parted by spaces, and list them as its own."""
    module_of = {
        name: module for module, names in names_by_module.items() for name in names.split()
    }

    def load(name: str) -> object:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{module_of[name]}"), name)

    names = sorted(module_of)
    vars(sys.modules[package]).update(__all__=names, __dir__=names.copy, __getattr__=load)
