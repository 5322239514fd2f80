"""`vidannot annotate` and `vidannot run`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vidannot.cli.terminal import FAILED, PARTIAL, print_table, warn
from vidannot.wording import counted, printable

if TYPE_CHECKING:
    from vidannot.config import Config
    from vidannot.results import Collection

Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="OUT", help="The output folder. By default, one under outputs/."
    ),
]
Method = Annotated[
    str | None, typer.Option(metavar="hybrid|classic|paper", help="By default, hybrid.")
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", help="Cores to use. By default, all.")
]
Text = Annotated[
    bool | None,
    typer.Option("--text/--no-text", help="Read the text on screen, and suggest names from it."),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Only list what would be fetched and processed.")
]


def annotate(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="Videos, folders, globs, links, or .txt lists of them."
        ),
    ],
    output: Output = None,
    method: Method = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A YAML config; flags override it.")
    ] = None,
    jobs: Jobs = None,
    text: Text = None,
    dry_run: DryRun = False,
) -> None:
    """Find the shots and people of videos and photo folders."""
    from vidannot import annotating
    from vidannot.config import configure

    checked = configure(inputs, output, method=method, config=config, jobs=jobs, text=text)
    if dry_run:
        annotating.check(checked)
        _print_plan(checked)
    else:
        _print_summary(annotating.annotate(config=checked, progress=sys.stderr.isatty()))


def run(
    config: Annotated[Path, typer.Argument(metavar="CONFIG.yaml")],
    output: Output = None,
    method: Method = None,
    jobs: Jobs = None,
    text: Text = None,
    dry_run: DryRun = False,
) -> None:
    """Annotate the inputs that a YAML config lists."""
    annotate([], output, method, config, jobs, text, dry_run)


def _print_plan(config: "Config") -> None:
    from vidannot.sources.listing import list_inputs

    listing = list_inputs(config)
    once = {(r.remote.key if r.remote else r.location, r.span): r for r in listing.requests}
    requests, failures = list(once.values()), [fault.failure for fault in listing.faults]
    sizes = [
        r.remote.size
        if r.remote
        else sum(f.stat().st_size for f in r.files if isinstance(f, Path) and f.exists())
        for r in requests
    ]
    kinds = [
        "fetch" if r.remote else counted(len(r.photos), "photo") if r.photos else "video"
        for r in requests
    ]
    shown = ["unknown" if size is None else f"{size / 1e6:,.1f} MB" for size in sizes]
    print_table(
        ["WHAT", "SIZE", "SOURCE"], zip(kinds, shown, (r.source for r in requests), strict=True)
    )
    unknown = f", and {sizes.count(None)} of unknown size" if None in sizes else ""
    print(f"{counted(len(requests), 'input')}: {sum(filter(None, sizes)) / 1e6:,.1f} MB{unknown}")
    for failure in failures:
        warn(f"error: {failure.source}: {failure.cause}")
    if failures:
        raise typer.Exit(PARTIAL if requests else FAILED)


def _print_summary(collection: "Collection") -> None:
    record = collection.run
    assert record
    for note in collection.notes:
        warn(note)
    for item in record.inputs:
        for note in item.notes:
            warn(f"incomplete: {item.source}: {note}")
    for failure in record.failures:
        warn(f"error: {failure.source}: {failure.cause}")
    videos, albums = collection.videos, collection.albums
    shots, photos = sum(len(v.shots) for v in videos), sum(len(a.photos) for a in albums)
    parts = [counted(len(collection.people), "person")]
    if videos:
        parts.append(f"{counted(shots, 'shot')} in {counted(len(videos), 'video')}")
    if albums:
        parts.append(f"{counted(photos, 'photo')} in {counted(len(albums), 'album')}")
    scanned = sum(item.scanned for item in record.inputs)
    work = {
        "scanned": scanned,
        "unchanged": len(record.inputs) - scanned,
        "failed": len(record.failures),
        "passed over, as run.json lists": len(record.skipped),
    }
    done = ", ".join(f"{number:,} {what}" for what, number in work.items() if number)
    print(f"{', '.join(parts)}. Took {record.seconds:.1f} s with {record.method} ({done}).")
    if suggested := sum(bool(person.suggested_name) for person in collection.people):
        print(f"Captions suggest {counted(suggested, 'name')}; `vidannot review` asks about each.")
    print(printable(f"Report: {collection.report}"))
    if record.status != "complete":
        raise typer.Exit(PARTIAL)
