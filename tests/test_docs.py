"""The docs agree with the code and with each other."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from docs.make_commands import PAGE, reference
from tests.conftest import DEMO

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def test_the_command_reference_is_current():
    assert PAGES[PAGE] == reference(), "run python docs/make_commands.py"


def test_every_link_between_pages_leads_somewhere():
    def is_broken(page, file, anchor):
        target = (page.parent / file).resolve() if file else page
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.M)
        anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
        return not target.exists() or anchor not in ["", *anchors]

    link = r"\]\((?!http)([^)#]*)#?([^)]*)\)"
    links = [(page, *found) for page, text in PAGES.items() for found in re.findall(link, text)]
    assert [found for found in links if is_broken(*found)] == []


@pytest.mark.parametrize(
    "task", PAGES[ROOT / "docs/tasks.md"].split("\n## ")[1:], ids=lambda t: t[:12]
)
def test_the_commands_of_each_task_run(task, tmp_path, hybrid, album):
    (tmp_path / "tapes").mkdir()
    (tmp_path / "photos").mkdir()
    (tmp_path / "tapes/tape.mp4").write_bytes(DEMO.read_bytes())
    for photo in album.iterdir():
        (tmp_path / "photos" / photo.name).write_bytes(photo.read_bytes())
    for line in re.findall(r"^    vidannot (?!review)(.*)", task, re.M):
        command = [sys.executable, "-m", "vidannot", *shlex.split(line, comments=True)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
