"""The database's format: a step from each version to the next. Released steps never change."""

import json
from pathlib import Path, PurePosixPath
from sqlite3 import Connection
from typing import Any
from urllib.parse import quote

from vidannot.errors import StoreError


def _create(database: Connection) -> None:
    for table in (
        "records (kind TEXT, key TEXT, json BLOB, PRIMARY KEY (kind, key))",
        "faces (scan TEXT, track INTEGER, rank INTEGER, quality REAL, embedding BLOB,"
        " appearance BLOB, positions BLOB, attributes BLOB, PRIMARY KEY (scan, track, rank))",
        "pictures (scan TEXT, kind TEXT, number INTEGER, jpeg BLOB,"
        " PRIMARY KEY (scan, kind, number))",
    ):
        database.execute(f"CREATE TABLE {table}")


def _type_the_tables(database: Connection) -> None:
    """A scan becomes three analyses under its old key, so they are usable and count as stale."""

    def take(kind: str) -> list[tuple[str, Any]]:
        query = "SELECT key, json FROM records WHERE kind = ? AND json_valid(CAST(json AS TEXT))"
        rows = database.execute(query, [kind]).fetchall()  # `repair` deals with what is lacking.
        return [(key, json.loads(row)) for key, row in rows]

    def put(kind: str, key: str, row: object) -> None:
        text = json.dumps(row).encode()
        database.execute("REPLACE INTO records VALUES (?, ?, ?)", [f"+{kind}", key, text])

    for key, scan in take("Scan"):
        put("faces", key, {"tracks": scan.pop("tracks")})
        put("keyframes", key, {"times": [s.pop("keyframe_time") for s in scan["shots"]] or [0]})
        put("shots", key, scan)

    def file(scan: str, fingerprint: str, path: str, location: str | None) -> dict[str, Any]:
        keys = dict.fromkeys(["shots", "faces", "keyframes"], scan)
        return {"path": path, "location": location, "fingerprint": fingerprint, "analyses": keys}

    usual: dict[str, Any] = {}
    for key, setup in take("Preferences"):
        usual = setup["settings"]["scan"]
        files = [
            file(r["scan"], r["scan"], f"{r['name']}/{number}", None)
            for number, r in enumerate(setup.pop("references"))
        ]
        album = {"source": "", "title": "", "files": files, "settings": setup["settings"]}
        album["notes"] = setup.pop("reference_notes")
        for number, failure in enumerate(setup.pop("failures")):
            put("failures", f"?{number:09}", failure)
        put("settings", key, setup | {"portraits": album if setup["known_people"] else None})
    for key, item in take("Input"):
        place, is_album, scan = item.pop("location"), item.pop("is_album"), item["settings"]["scan"]
        item["files"] = [
            file(**old, location=f"{place}/{quote(old['path'])}" if is_album else place)
            for old in item["files"]
        ]
        titles = [item["source"], PurePosixPath(item["source"]).stem]
        titles += [item["origin"]["title"], item["remote"]["name"]] if item["remote"] else []
        rates = (name for name in ("sample_rate", "faces_per_track") if not is_album)
        item |= {
            "album_folder": place if is_album else None,
            "has_own_title": item["title"] not in titles,
            "sampling": {name: scan[name] for name in rates if scan[name] != usual.get(name)},
            "notes": item["notes"] if is_album else [],  # A video's are its scan's damage.
        }
        put("inputs", key, item)
    for key, link in take("Fetched"):
        put("links", key, link | {"fingerprint": {"content": link["fingerprint"]}})
    for kind in ("anchors", "undo"):
        for key, row in take(kind):
            put(kind, key, row)
    for _, last in take("last id"):
        put("ids", "", {"last": last, "spare": dict(take("spare id"))})
    database.execute("DELETE FROM records WHERE kind NOT LIKE '+%'")  # The rest only saved work.
    database.execute("UPDATE records SET kind = substr(kind, 2)")


def _add_fields(database: Connection) -> None:
    """Old records stay as they are. The number tells earlier releases not to read new ones."""


_STEPS = [_create, _type_the_tables, _add_fields]
FORMAT_VERSION = len(_STEPS)


def version_of(database: Connection, folder: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{folder}: written by a newer vidannot (format {version}, and this one reads up to "
            f"{FORMAT_VERSION}); upgrade vidannot"
        )
    return version


def migrate(database: Connection, folder: Path, until: int | None = None) -> None:
    if (version := version_of(database, folder)) < (until or FORMAT_VERSION):
        database.execute("PRAGMA auto_vacuum = FULL")
        with database:
            database.execute("BEGIN")
            for step in _STEPS[version:until]:
                step(database)
            database.execute(f"PRAGMA user_version = {until or FORMAT_VERSION}")
