"""The database's format: a step from each version to the next. Released steps never change."""

import json
from pathlib import Path
from sqlite3 import Connection
from typing import Any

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
        rows = database.execute("SELECT key, json FROM records WHERE kind = ?", [kind]).fetchall()
        return [(key, json.loads(row)) for key, row in rows]

    def put(kind: str, key: str, row: object) -> None:
        text = json.dumps(row).encode()
        database.execute("REPLACE INTO records VALUES (?, ?, ?)", [f"+{kind}", key, text])

    for key, scan in take("Scan"):
        put("faces", key, {"tracks": scan.pop("tracks")})
        put("keyframes", key, {"times": [s.pop("keyframe_time") for s in scan["shots"]] or [0]})
        put("shots", key, scan)

    def analysed(file: dict[str, Any]) -> dict[str, Any]:
        keys = dict.fromkeys(["shots", "faces", "keyframes"], file.pop("scan"))
        return file | {"analyses": keys}

    for key, item in take("Input"):
        notes = item["notes"] if item["is_album"] else []  # A video's are its scan's damage.
        put("inputs", key, item | {"files": list(map(analysed, item["files"])), "notes": notes})
    for key, setup in take("Preferences"):
        files = [
            analysed({"path": f"{r['name']}/{n}", "fingerprint": r["scan"], "scan": r["scan"]})
            for n, r in enumerate(setup.pop("references"))
        ]
        album: dict[str, Any] = dict.fromkeys(["location", "remote", "origin"]) | {"is_album": True}
        album |= {"id": "", "source": "", "title": "", "span": [0, None], "files": files}
        album |= {"settings": setup["settings"], "notes": setup.pop("reference_notes")}
        put("settings", key, setup | {"portraits": album if setup["known_people"] else None})
    for old, new in ("Fetched", "links"), ("anchors", "anchors"), ("undo", "undo"):
        for key, row in take(old):
            put(new, key, row)
    for _, last in take("last id"):
        put("ids", "", {"last": last, "spare": dict(take("spare id"))})
    database.execute("DELETE FROM records WHERE kind NOT LIKE '+%'")  # The rest only saved work.
    database.execute("UPDATE records SET kind = substr(kind, 2)")


_STEPS = [_create, _type_the_tables]
FORMAT_VERSION = len(_STEPS)


def migrate(database: Connection, folder: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{folder}: written by a newer vidannot (format {version}, and this one reads up to "
            f"{FORMAT_VERSION}); upgrade vidannot"
        )
    if version < FORMAT_VERSION:
        database.execute("PRAGMA auto_vacuum = FULL")
        with database:
            database.execute("BEGIN")
            for step in _STEPS[version:]:
                step(database)
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
