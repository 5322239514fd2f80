"""Check that pip finds wheels of every dependency for each supported system and Python.

    python .ci/platforms.py [PYTHON_VERSION...]

`pip download --platform` judges markers by the machine that it runs on, so ours are judged here.
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
EXTRAS = ("dask", "editors", "evaluate", "raw", "tables", "youtube")
SYSTEMS = {  # sys_platform, platform_machine, platform_version, wheel tag
    "Linux, x86-64": ("linux", "x86_64", "", "manylinux_2_28_x86_64"),
    "Linux, ARM64": ("linux", "aarch64", "", "manylinux_2_28_aarch64"),
    "macOS 13, Apple": ("darwin", "arm64", "Darwin Kernel Version 22.6.0", "macosx_13_0_arm64"),
    "macOS 14, Apple": ("darwin", "arm64", "Darwin Kernel Version 23.6.0", "macosx_14_0_arm64"),
    "macOS 13, Intel": ("darwin", "x86_64", "Darwin Kernel Version 22.6.0", "macosx_13_0_x86_64"),
    "macOS 14, Intel": ("darwin", "x86_64", "Darwin Kernel Version 23.6.0", "macosx_14_0_x86_64"),
    "Windows, x86-64": ("win32", "AMD64", "", "win_amd64"),
    "Windows, ARM64": ("win32", "ARM64", "", "win_arm64"),
}


def wanted(markers):
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())[
        "project"
    ]
    extras = project["optional-dependencies"]
    for text in project["dependencies"] + [t for name in EXTRAS for t in extras[name]]:
        requirement = Requirement(text)
        if not requirement.marker or requirement.marker.evaluate(markers):
            yield text.partition(";")[0]


def tags(tag):
    """pip works out the older macOS tags itself, but not the older Linux ones."""
    machine = tag.removeprefix("manylinux_2_28_")
    older = [f"manylinux_2_{minor}_{machine}" for minor in range(5, 28)]
    return [tag, *older, f"manylinux2014_{machine}"] if machine != tag else [tag]


def lack(system, python, folder):
    """What pip says is missing, if anything."""
    *facts, tag = SYSTEMS[system]
    markers = dict(
        zip(("sys_platform", "platform_machine", "platform_version"), facts, strict=True)
    )
    markers["python_version"] = python
    command = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "-q",
        "--only-binary",
        ":all:",
        "-d",
        folder,
    ]
    command += ["--python-version", python, *(f"--platform={each}" for each in tags(tag))]
    done = subprocess.run([*command, *wanted(markers)], capture_output=True, text=True)
    errors = [line for line in done.stderr.splitlines() if line.startswith("ERROR")]
    return done.returncode and " ".join(line[:150] for line in errors[-2:] or [done.stderr, "?"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for system in SYSTEMS:
            for python in sys.argv[1:] or PYTHONS:
                print(f"{system}, {python}: {lack(system, python, scratch) or 'ok'}", flush=True)
