"""Which method and settings a run uses, given its config and the folder's earlier runs."""

import logging

from vidannot.config import Config
from vidannot.errors import ModelError, UsageError
from vidannot.faces.models import find_models, named_folder
from vidannot.results import Method
from vidannot.settings import METHODS, Settings
from vidannot.store.records import Preferences

REMEDY = "run `vidannot models FOLDER` where there is a network, and set VIDANNOT_MODELS to it"

log = logging.getLogger("vidannot")


def choose_settings(
    config: Config, before: Preferences | None, progress: bool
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


def _settings(method: Method, config: Config, before: Preferences | None) -> Settings:
    """Without a config file, the folder's own settings go on."""
    inherits = before and before.settings.method == method and not config.is_complete
    base = before.settings if before and inherits else METHODS[method]
    return Settings(
        method=method,
        scan=base.scan.overridden_by(config.scan),
        identify=base.identify.overridden_by(config.identify),
    )


def _lacks_embedding(settings: Settings) -> bool:
    fields = settings.identify.kernel.fields() | settings.identify.video_kernel.fields()
    return "embedding" in fields and settings.scan.detector != "yunet"
