import html
import random
import re
import shutil
from pathlib import Path
from urllib.parse import unquote

from tests.publish.report import samples
from tests.publish.report.samples import write_report
from vidannot.results import Origin


def pages(folder):
    return {str(p.relative_to(folder)): p.read_text("utf-8") for p in folder.rglob("*.html")}


def test_every_link_leads_to_a_file_after_the_folder_is_moved(report):
    reached = set()
    for name, page in pages(report).items():
        for address in re.findall(r'(?:src|href)="([^"#]+)', page):
            file = (report / name).parent / unquote(html.unescape(address))
            assert file.is_file(), f"{name} links to {address}"
            reached.add(file.name)
    exports = {"shots.csv", "film #1.vtt", "people.json", "annotations.json"}
    assert {*exports, "film #1.webm", "album.html", "p3.html"} <= reached


def test_pages_name_no_folder_of_this_machine(report, clip):
    for page in pages(report).values():
        assert clip.parent.name not in page
        assert clip.parent.parent.name not in page


def test_the_overview_shows_notes_failures_and_settings(report):
    overview = pages(report)["index.html"]
    for text in ("Used classic instead.", "matches no face.", "broken.mp4 has no picture"):
        assert text in overview
    assert "<dt>scan.fps</dt><dd>1.5</dd>" in overview


def test_a_large_collection_gets_a_short_strip_of_shots_with_people(tmp_path):
    cast = [[], [], ["p1"], [], []] * 4
    write_report(samples.collection(tmp_path, [samples.video(f"v{n}", cast) for n in range(61)]))
    shown = re.findall(r"inputs/v60/(\d+).jpg", pages(tmp_path)["index.html"])
    assert shown == ["2", "7", "12", "17"]


def test_an_empty_collection_says_so(tmp_path):
    write_report(samples.collection(tmp_path))
    assert "Nothing has been annotated." in pages(tmp_path)["index.html"]


def test_updating_what_changed_equals_writing_everything(tmp_path):
    choose = random.Random(1)
    people = [f"p{n}" for n in range(8)]
    casts, names = {}, {}
    for step in range(40):
        casts[f"v{choose.randrange(4)}"] = [choose.sample(people, choose.randrange(3))] * 2
        if step % 3 == 0:
            names[choose.choice(people)] = f"Name {step}"
        if step % 7 == 6:
            del casts[choose.choice(list(casts))]
        videos = [samples.video(id, cast) for id, cast in casts.items()]
        updated = samples.collection(tmp_path / "updated", videos, names=names)
        write_report(updated)
        write_report(samples.collection(tmp_path / "fresh", videos, names=names))
        assert pages(tmp_path / "updated") == pages(tmp_path / "fresh")
        shutil.rmtree(tmp_path / "fresh")


def test_deleted_pages_come_back(tmp_path):
    collection = samples.collection(tmp_path, [samples.video("v", [["p1"]])])
    write_report(collection)
    written = pages(tmp_path)
    for name in written:
        (tmp_path / name).unlink()
    write_report(collection)
    assert pages(tmp_path) == written


def test_a_new_export_is_linked_though_no_input_changed(tmp_path):
    collection = samples.collection(tmp_path, [samples.video("v", [["p1"]])])
    write_report(collection)
    write_report(collection, ["exports/eaf/v.eaf"])
    assert "exports/eaf/v.eaf" in pages(tmp_path)["report/inputs/v.html"]


def with_video(folder, file):
    return samples.collection(folder, [samples.video("v", [[]])], locations={"v": file})


def test_the_link_follows_its_video_and_goes_with_it(tmp_path, clip):
    out, link = tmp_path / "out", tmp_path / "out/report/media/v.webm"
    for file in (clip, Path(shutil.copy(clip, tmp_path))):
        write_report(with_video(out, file))
        assert link.readlink() == file
    write_report(samples.collection(out))
    assert not link.is_symlink()
    assert file.is_file()


def test_a_video_inside_the_folder_needs_no_link(tmp_path):
    write_report(with_video(tmp_path, tmp_path / "downloads/a b.mp4"))
    assert 'src="../../downloads/a%20b.mp4"' in pages(tmp_path)["report/inputs/v.html"]
    assert not (tmp_path / "report/media").exists()


def test_a_hard_link_serves_where_symbolic_ones_are_forbidden(tmp_path, clip, monkeypatch):
    def forbid(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "symlink_to", forbid)
    write_report(with_video(tmp_path, clip))
    assert (tmp_path / "report/media/v.webm").samefile(clip)


def test_only_web_addresses_become_links(tmp_path):
    video = samples.video("v", [[]], origin=Origin(link="javascript:alert(1)"))
    write_report(samples.collection(tmp_path, [video]))
    assert "javascript:" not in pages(tmp_path)["report/inputs/v.html"]
