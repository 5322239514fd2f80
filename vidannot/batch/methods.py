"""Which method and settings a run uses, given its config and the folder's earlier runs."""

import logging
from pathlib import Path

from vidannot.config import Config
from vidannot.errors import ModelError, UsageError
from vidannot.faces.models import find_models, named_folder
from vidannot.paths import STORE_FOLDER, recalled_path, stored_path
from vidannot.results import Method
from vidannot.settings import METHODS, Settings
from vidannot.store.records import FolderSettings
from vidannot.text.models import find_ocr_models

REMEDY = "run `vidannot models FOLDER` where there is a network, and set VIDANNOT_MODELS to it"
_FOLDERS = "models", "text_models", "known_people"

log = logging.getLogger("vidannot")


def choose_settings(
    config: Config, folder: Path, before: FolderSettings | None, progress: bool
) -> tuple[Config, FolderSettings]:
    """The config with what the folder remembers filled in, and the folder's new settings."""
    if not config.downloads.folder and not config.scheduler:
        downloads = config.downloads.replace(folder=folder / STORE_FOLDER / "downloads")
        config = config.replace(downloads=downloads)
    stored = {}
    for key in _FOLDERS:
        if given := getattr(config, key):
            stored[key] = stored_path(given.absolute(), folder)
        elif old := getattr(before, key, None):
            is_there = recalled_path(old, folder).is_dir()
            # A config lets go of what it leaves out, unless that could not be had again.
            if not config.is_complete or not is_there:
                stored[key] = old
    places = {key: recalled_path(text, folder) for key, text in stored.items()}
    config = config.replace(**{k: p for k, p in places.items() if p.is_dir() or getattr(config, k)})
    settings, fallback = _method(config, before, progress)
    is_stated = config.is_complete or "text" in config.model_fields_set
    reads = config.text if is_stated else before and before.settings.scan.ocr
    ocr = find_ocr_models(places.get("text_models")).checksum if reads else None
    settings = settings.replace(scan=settings.scan.replace(ocr=ocr))
    setup = (before or FolderSettings(settings=settings)).replace(
        settings=settings, fallback=fallback, **{key: stored.get(key) for key in _FOLDERS}
    )
    if not setup.known_people:
        setup = setup.replace(portraits=None)
    if "site" in config.exports or "site_videos" in config.model_fields_set:
        setup = setup.replace(site_videos=config.site_videos)
    return config, setup.exporting(config.exports)


def _method(
    config: Config, before: FolderSettings | None, progress: bool
) -> tuple[Settings, str | None]:
    """The settings, and why they are `classic` if that was nobody's choice."""
    chosen = config.method or (before.settings.method if before and not before.fallback else None)
    settings = _settings(chosen or "hybrid", config, before)
    try:
        if settings.scan.detector == "yunet":
            find_models(config.models, progress=progress)
    except ModelError as error:
        if named_folder(config.models):
            raise
        if chosen:
            raise ModelError(f"method {chosen} cannot run: {error}; {REMEDY}") from error
        note = f"Using the less accurate method `classic`, as {error}. For `hybrid`, {REMEDY}."
        settings = _settings("classic", config, before)
        if settings.scan.detector == "yunet" or _lacks_embedding(settings):
            raise ModelError(f"the config needs the models, but {error}; {REMEDY}") from error
        log.warning(note)
        return settings, note
    if _lacks_embedding(settings):
        raise UsageError(
            "identify: a kernel on `embedding` needs the `yunet` detector of method `hybrid`"
        )
    return settings, None


def _settings(method: Method, config: Config, before: FolderSettings | None) -> Settings:
    """Without a config file, the folder's own settings go on."""
    inherits = before and before.settings.method == method and not config.is_complete
    base = before.settings if before and inherits else METHODS[method]
    if before and not config.is_complete:
        base = base.replace(scan=base.scan.replace(**before.settings.scan.sampling))
    return Settings(
        method=method,
        scan=base.scan.overridden_by(config.scan),
        identify=base.identify.overridden_by(config.identify),
    )


def _lacks_embedding(settings: Settings) -> bool:
    fields = settings.identify.kernel.fields() | settings.identify.video_kernel.fields()
    return "embedding" in fields and settings.scan.detector != "yunet"
