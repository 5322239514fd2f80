"""Random histories of an output folder, against a model of what its user may expect."""

import random
import shutil
import subprocess
import time
from contextlib import suppress

import cv2
import pytest

import vidannot
from examples.make_demo import view
from tests.clips import COMMAND, clip, contents, holding, remux
from vidannot.errors import InputError
from vidannot.folder import refresh
from vidannot.people.edits import Hide, Rename, Undo

FOLDERS = ("all", "all/sub", "other")


class History:
    """Each picture has a width of its own, by which results are told apart."""

    def __init__(self, root, seed):
        self.root, self.out, self.chance = root, root / "out", random.Random(seed)
        self.disk = {}
        """Widths, by path."""
        self.kept = {}
        """The last known path of each width that must be in the results."""
        self.missing = set()
        self.widths = iter(range(320, 1000, 2))
        self.said = [{}]
        """After each edit: the name and the hiding of the face of a width."""
        for folder in FOLDERS:
            (root / folder).mkdir(parents=True, exist_ok=True)
            self.make(root / folder / "0.jpg")
        self.make(root / "all/sub/1.mp4")
        self.annotate("all")
        (self.out / "report/mine.txt").write_text("mine")

    def make(self, path):
        width, who = next(self.widths), self.chance.choice(["collins", "hopper"])
        if path.suffix == ".mp4":
            clip(path, who, size=(width, 180), seconds=0.4)
        else:
            cv2.imwrite(str(path), view(who, (width, 340)))
        self.disk[path] = width

    def some_file(self):
        return self.chance.choice(sorted(self.disk))

    def free_path(self, suffix):
        return self.root / self.chance.choice(FOLDERS) / f"{next(self.widths)}{suffix}"

    def add(self):
        self.make(self.free_path(self.chance.choice([".jpg", ".mp4"])))

    def replace(self):
        self.make(self.some_file())

    def move(self):
        old = self.some_file()
        self.disk[old.rename(self.free_path(old.suffix))] = self.disk.pop(old)

    def delete(self):
        if len(self.disk) > 2:
            (path := self.some_file()).unlink()
            del self.disk[path]

    def tag(self):
        path = self.some_file()
        if path.suffix == ".mp4":
            remux(path, self.root / "tagged.mp4", title=str(self.chance.random())).replace(path)
        else:
            path.write_bytes(b"\xff\xd8\xff\xfe\x00\x03x" + path.read_bytes()[2:])

    def annotate(self, folder=None, **how):
        folder = self.root / (folder or self.chance.choice(FOLDERS))
        found = {width: path for path, width in self.disk.items() if folder in path.parents}
        with suppress(*[InputError] * (not found)):
            vidannot.annotate(folder, self.out, **how)
        self.kept |= found
        looked = {width for width, path in self.kept.items() if folder in path.parents}
        self.missing = (self.missing | looked) - found.keys()

    def change_settings(self):
        scan, lower = {"sample_rate": self.chance.choice([1, 3])}, self.chance.choice([0.5, 1.06])
        self.annotate(config=vidannot.Config(scan=scan, identify={"threshold": lower}))

    def kill(self):
        folder = self.chance.choice(FOLDERS)
        command = [*COMMAND, "annotate", self.root / folder, "-o", self.out]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            time.sleep(self.chance.uniform(0.3, 1.2))
            run.kill()
        time.sleep(0.3)  # Its workers hold the lock until they notice.
        self.annotate(folder)

    def correct(self):
        found = vidannot.load(self.out)
        if unnamed := [person for person in found.people if not person.name]:
            person, name = self.chance.choice(unnamed), f"Name{next(self.widths)}"
            [width] = (
                w
                for w, faces in self.faces(found)
                if person.thumbnail in [f.thumbnail for f in faces]
            )
            vidannot.correct(self.out, Rename(person=person.id, name=name))
            self.said.append(self.said[-1] | {width: (name, False)})
            if self.chance.random() < 0.4:
                vidannot.correct(self.out, Hide(items=[person.id]))
                self.said.append(self.said[-1] | {width: (name, True)})

    def undo(self):
        if self.said[1:]:
            vidannot.correct(self.out, Undo())
            self.said.pop()

    def remove(self):
        if videos := vidannot.load(self.out).videos:
            video = self.chance.choice(videos)
            vidannot.remove(self.out, [video.id])
            del self.kept[video.video.width]
            self.missing.discard(video.video.width)

    def remove_missing(self):
        vidannot.remove(self.out, missing=True)
        gone = self.kept.keys() - {width for width, _ in self.faces(vidannot.load(self.out))}
        # One whose place another file has taken may be spared, as it might be that very file.
        assert (
            {width for width in self.missing if not self.kept[width].exists()}
            <= gone
            <= self.missing
        )
        self.kept = {width: path for width, path in self.kept.items() if width not in gone}
        self.missing -= gone

    @staticmethod
    def faces(found):
        photos = [(photo.width, photo.faces) for album in found.albums for photo in album.photos]
        return photos + [(video.video.width, video.tracks) for video in found.videos]

    def check(self):
        found = vidannot.load(self.out)
        assert sorted(width for width, _ in self.faces(found)) == sorted(self.kept)
        gone = [p.width for a in found.albums for p in a.photos if p.missing]
        assert {*gone, *(v.video.width for v in found.videos if v.missing)} >= self.missing
        called, faces = {p.id: p.name for p in found.people}, dict(self.faces(found))
        for width, (name, is_hidden) in self.said[-1].items():
            if width in faces:
                assert [called[face.person] for face in faces[width]] == (
                    [] if is_hidden else [name]
                )
            if is_hidden:
                assert [n for n in holding(self.out, name) if not n.startswith(".vidannot")] == [
                    "people.yaml"
                ]
        assert sorted(p for p in self.root.glob("[ao][lt]*/**/*.*")) == sorted(self.disk)
        assert (self.out / "report/mine.txt").read_text() == "mine"

    def check_nothing_is_stale(self):
        fresh = self.root / "fresh"
        shutil.copytree(self.out / ".vidannot", fresh / ".vidannot")
        with suppress(FileNotFoundError):
            shutil.copy(self.out / "people.yaml", fresh)
        made, there = (contents(refresh(folder).folder) for folder in (fresh, self.out))
        differing = {name for name in made | there if made.get(name) != there.get(name)}
        assert {name for name in differing if name[0] != "."} == {"run.json", "report/mine.txt"}


STEPS = ["add", "replace", "move", "delete", "tag", "change_settings", "kill", "undo", "remove"]
STEPS += ["remove_missing", *["annotate"] * 4, *["correct"] * 3]


@pytest.mark.parametrize("seed", range(4))
def test_no_history_loses_doubles_or_leaks_anything(tmp_path, hybrid, seed):
    history = History(tmp_path, seed)
    for step in history.chance.sample(STEPS, len(STEPS)):
        print(step)
        getattr(history, step)()
        history.check()
    history.check_nothing_is_stale()
