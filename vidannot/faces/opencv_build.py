"""Every build of OpenCV installs itself as `cv2`, so another package's can replace ours."""

from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from vidannot.errors import InstallError

_BUILDS = [
    f"opencv{modules}-python{gui}" for modules in ("", "-contrib") for gui in ("", "-headless")
]


def check_opencv(*, cascades: bool) -> None:
    """Raise `InstallError`, with the commands that mend it, unless `cv2` can do the job."""
    try:
        import cv2

        cv2.resize  # noqa: B018 - Uninstalling one of two builds leaves an empty package.
    except (ImportError, AttributeError) as error:
        raise InstallError(_advice(f"OpenCV cannot be loaded ({error})")) from error
    if cascades and not hasattr(cv2, "CascadeClassifier"):
        fault = f"OpenCV {cv2.__version__} lacks the face cascades of `classic` and `paper`"
        raise InstallError(_advice(fault))


def _advice(fault: str) -> str:
    installed = []
    for build in _BUILDS:
        with suppress(PackageNotFoundError):
            version(build)
            installed.append(build)
    return (
        f"{fault}. Another package has replaced the build that vidannot needs. To mend it, run:\n"
        f"  pip uninstall -y {' '.join(installed or _BUILDS)}\n"
        '  pip install "opencv-python-headless<5"'
    )
