"""`vidannot evaluate`."""

from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Option

from vidannot.cli.terminal import warn
from vidannot.errors import UsageError


def evaluate(
    dataset: Annotated[Path, Argument(help="A folder with one subfolder of pictures a person.")],
    kernel: Annotated[
        str,
        Option(help="best, quick, sum, neighbourhood, spectral, or a YAML file with a kernel."),
    ] = "best",
    features: Annotated[
        str | None,
        Option(
            help="sift, root-sift, dense-sift, folded-sift, fine-sift or gabor.",
            show_default="the preset's; dense-sift for a file",
        ),
    ] = None,
    train: Annotated[
        list[int] | None,
        Option(min=1, help="Training images a person. Repeat for more.", show_default="1, 3, 5"),
    ] = None,
    splits: Annotated[int, Option(min=1, help="Random splits to average over.")] = 20,
    seed: Annotated[int, Option(min=0, help="Chooses the splits.")] = 0,
    one_vs_one: Annotated[
        bool, Option("--one-vs-one", help="Vote between pairs of people, as the paper does.")
    ] = False,
    threshold: Annotated[
        float | None, Option(min=0, help="The kernel distance at which album clusters end.")
    ] = None,
    crop: Annotated[
        bool, Option("--crop", help="Find the largest face, rather than use the whole picture.")
    ] = False,
    jobs: Annotated[int | None, Option(min=1, help="Cores to use.", show_default="all")] = None,
) -> None:
    """Measure how well a kernel recognises and groups the people in a dataset."""
    from vidannot.faces.opencv_build import check_opencv

    check_opencv(cascades=False)
    from vidannot import evaluation
    from vidannot.faces import Features
    from vidannot.kernels.expression import KernelSpec
    from vidannot.validation import suggestion
    from vidannot.yaml_file import read_yaml

    if kernel in evaluation.PRESETS:
        preset = evaluation.PRESETS[kernel]
    elif Path(kernel).suffix or Path(kernel).is_file():
        preset = evaluation.Preset("dense-sift", read_yaml(Path(kernel), KernelSpec))
    else:
        hint = suggestion(kernel, list(evaluation.PRESETS))
        raise UsageError(f"--kernel: {kernel!r} is neither a preset nor a file{hint}")
    known = {name: name for name in get_args(Features)}
    if features is not None and features not in known:
        raise UsageError(f"--features: unknown {features!r}{suggestion(features, list(known))}")
    result = evaluation.evaluate(
        dataset,
        evaluation.Preset(known.get(features, preset.features), preset.kernel),
        training_images=train or (1, 3, 5),
        splits=splits,
        seed=seed,
        one_vs_one=one_vs_one,
        threshold=threshold,
        crop=crop,
        n_jobs=jobs or -1,
    )
    for note in result.notes:
        warn(f"Left out: {note}")
    print(result.table())
