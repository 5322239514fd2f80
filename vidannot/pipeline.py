"""A run: scan what is new, identify everyone, publish."""

import re
import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from vidannot.config import Config, InputEntry, load_config
from vidannot.errors import InputError, UsageError
from vidannot.exports import check_available
from vidannot.files import write_file
from vidannot.intake.batch import Batch
from vidannot.intake.choices import choose_settings
from vidannot.intake.registration import Intake
from vidannot.intake.requests import Expander, Request
from vidannot.library import Library
from vidannot.people.corrections import read_corrections
from vidannot.people.known import reference_photos
from vidannot.publish.folder import ALWAYS_EXPORTED
from vidannot.results import Collection, Failure, InputStatus, Method, Run
from vidannot.sources.local import STORE_FOLDER, is_link
from vidannot.sources.remote import Remote
from vidannot.store.database import Store, open_store
from vidannot.store.records import Fetched, Preferences
from vidannot.yaml_file import validate

Source = str | Path | InputEntry


def annotate(
    inputs: Source | Iterable[Source] = (),
    output: str | Path | None = None,
    *,
    method: Method | None = None,
    config: Config | str | Path | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Collection:
    """Add videos, albums or links to an output folder, and return everything that it holds.

    Arguments override `config`. An input that fails is listed in the result's `failures`;
    if all fail, `InputError` is raised.
    """
    started, clock = datetime.now(UTC), time.monotonic()
    config = configure(inputs, output, method=method, config=config, jobs=jobs)
    assert config.output
    with open_store(config.output, create=True, wait=0.5) as store:
        read_corrections(store.folder)  # A file that does not parse stops the run before it starts.
        statuses, preferences = _scan(store, config, progress)
        collection = Library(store, config.cores).publish(repair=True)
        whole = not preferences.failures and all(status.complete for status in statuses)
        run = Run(
            status="failed" if not statuses else "complete" if whole else "partial",
            started=started.isoformat(timespec="seconds"),
            seconds=round(time.monotonic() - clock, 2),
            method=preferences.settings.method,
            inputs=statuses,
            failures=preferences.failures,
        )
        write_file(store.folder / "run.json", run.model_dump_json(indent=2) + "\n")
    if not statuses:
        causes = "\n".join(f"{failure.source}: {failure.cause}" for failure in run.failures)
        raise InputError(causes or "the inputs hold no video")
    return replace(collection, run=run)


def plan(config: Config) -> tuple[list[Request], list[Failure]]:
    """What a run would fetch and scan. Nothing is downloaded or written."""
    requests, failures = Expander(config.scan, config.downloads, {}).expand(config.inputs)
    once = {(r.remote.key if r.remote else r.location, r.span): r for r in requests}
    return list(once.values()), failures


def configure(
    inputs: Source | Iterable[Source] = (),
    output: str | Path | None = None,
    *,
    method: str | None = None,
    config: Config | str | Path | None = None,
    jobs: int | None = None,
) -> Config:
    """The config with the arguments on top, checked."""
    listed = [inputs] if isinstance(inputs, Source) else list(inputs)
    given = {"inputs": listed or None, "output": output, "method": method, "jobs": jobs}
    flags = validate({key: value for key, value in given.items() if value is not None}, Config, "")
    base = load_config(config) if isinstance(config, str | Path) else config or Config.absent()
    merged = base.model_copy(update={key: getattr(flags, key) for key in flags.model_fields_set})
    if not merged.inputs:
        raise UsageError(
            f"{config}: inputs: none are listed"
            if isinstance(config, str | Path)
            else "no input is given"
        )
    check_available(merged.exports)
    if merged.known_people:
        reference_photos(merged.known_people)
    folder = merged.output or Path("outputs", _folder_name(merged.inputs[0].source))
    return merged.model_copy(update={"output": folder.absolute()})


def _scan(store: Store, config: Config, progress: bool) -> tuple[list[InputStatus], Preferences]:
    """Phase one. The folder's inputs and settings change together, once every scan is saved."""
    before = store.get_record(Preferences)
    exports = before.exports if before else []
    check_available(name for name, _ in exports)
    exports = exports + [(name, None) for name in config.exports if name not in ALWAYS_EXPORTED]
    config = _with_folder_defaults(config, store, before)
    settings, fallback = choose_settings(config, before, progress)
    expander = Expander(settings.scan, config.downloads, _known_links(store))
    requests, unlisted = expander.expand(config.inputs)
    intake = Intake(store, Batch(store, config, show=progress), settings)
    statuses, unscanned = intake.take(requests, config.known_people)
    preferences = Preferences(
        settings=settings,
        fallback=fallback,
        models=store.remember_path(config.models) if config.models else None,
        known_people=store.remember_path(config.known_people) if config.known_people else None,
        references=intake.references,
        reference_notes=intake.reference_notes,
        exports=list(dict.fromkeys(exports)),
        failures=unlisted + unscanned,
    )
    if before and not config.is_complete and not config.known_people:  # Its folder may be away.
        kept = {"known_people": before.known_people, "references": before.references}
        preferences = preferences.model_copy(
            update=kept if settings.describes_like(before.settings) else {}
        )
    store.put_record(preferences)
    intake.catalogue.delete_unused_scans()
    return statuses, preferences


def _folder_name(source: str) -> str:
    name = "links" if is_link(source) else Path(source).resolve().stem
    return re.sub(r"[^\w-]+", "-", name).strip("-") or "run"


def _with_folder_defaults(config: Config, store: Store, before: Preferences | None) -> Config:
    downloads = config.downloads
    if not downloads.folder and not config.scheduler:
        downloads = downloads.model_copy(
            update={"folder": store.folder / STORE_FOLDER / "downloads"}
        )
    paths = {}
    for key in ("models", "known_people"):
        remembered = getattr(before, key) if before and not config.is_complete else None
        if remembered and store.recall_path(remembered).is_dir():
            paths[key] = store.recall_path(remembered)
        if given := getattr(config, key):
            paths[key] = given.absolute()
    return config.model_copy(update={"downloads": downloads, **paths})


def _known_links(store: Store) -> dict[str, list[Remote]]:
    known: dict[str, list[Remote]] = {}
    for fetched in store.records(Fetched):
        known.setdefault(fetched.remote.item, []).append(fetched.remote)
    return known
