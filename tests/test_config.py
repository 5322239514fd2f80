import re
from pathlib import Path

import pytest

from vidannot.config import Config, InputEntry, configure, load_config
from vidannot.errors import UsageError
from vidannot.settings import IdentifySettings, ScanSettings

ROOT = Path(__file__).parent.parent


def load(folder, text):
    (folder / "c.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_config(folder / "c.yaml")


def test_a_file_saved_on_windows(tmp_path):
    (tmp_path / "Clips/Zoe\u0308").mkdir(parents=True)
    text = "\ufeffinputs:\n- source: clips\\zoë\n  title: No\n  start: 1:30\n- 007\n"
    text += "output: .\\out\nmethod: Classic\n"
    config = load(tmp_path, text.replace("\n", "\r\n"))
    first, second = config.inputs
    assert Path(first.source).samefile(tmp_path / "Clips/Zoe\u0308")
    assert (first.title, first.start, second.source) == ("No", 90, str(tmp_path / "007"))
    assert (config.output, config.method) == (tmp_path / "out", "classic")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("inpts: [a]", "inpts: unknown key; did you mean 'inputs'?"),
        ("scan: {sample_rat: 2}", "scan.sample_rat: unknown key; did you mean 'sample_rate'?"),
        ("inputs: [{sorce: a}]", "inputs[0].sorce: unknown key; did you mean 'source'?"),
        ("identify: {kernel: {sum: [{linaer: embedding}]}}", "did you mean 'linear'?"),
        ("method: clasic", "method: unknown value 'clasic'; did you mean 'classic'?"),
        ("exports: [eef]", "did you mean 'eaf'?"),
        ("jobs: 0", "jobs: Input should be greater than or equal to 1"),
        ("scan: {sample_rate: .inf}", "scan.sample_rate"),
        ("inputs: [{source: a, start: 5, end: 2}]", "`end` must come after `start`"),
        ("jobs: 1\njobs: 2", "line 2: 'jobs' is given twice"),
        ('output: "C:\\Users\\me"', "Windows paths in single"),
        ("scan:\n\tsample_rate: 2", "not tabs"),
        ("```yaml\njobs: 2\n```", "remove the ``` lines"),
        ("jobs:\xa02\nmethod: paper", "no-break spaces"),
        ("- a", "`key: value` lines"),
        ("a: " + "[" * 40 + "]" * 40, "nested deeper than the limit of 32"),
        ("#" * 4_000_001, "over the limit of 4 MB"),
        (
            "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)),
            "aliases repeat",
        ),
        ("jobs: 1".encode("utf-16"), "save it again as UTF-8"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_fault_names_the_file_and_the_cause(tmp_path, text, message):
    with pytest.raises(UsageError, match=f"c.yaml: .*{re.escape(message)}"):
        load(tmp_path, text)


def test_flags_override_the_file(tmp_path):
    load(tmp_path, "inputs: [a]\noutput: out\nmethod: paper\njobs: 3")
    config = configure(config=tmp_path / "c.yaml", method="classic")
    assert (config.method, config.jobs, config.output) == ("classic", 3, tmp_path / "out")
    assert configure("talks/My debate.mp4").output == Path("outputs/My-debate").absolute()


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.yaml")), ids=lambda path: path.name)
def test_shipped_configs_load(path):
    assert load_config(path).inputs


def test_the_reference_lists_every_setting():
    text = (ROOT / "docs/config.md").read_text("utf-8")
    keys = [
        key
        for model in (Config, InputEntry, ScanSettings, IdentifySettings)
        for key in model.model_fields
    ]
    assert [key for key in keys if f"`{key}`" not in text] == []
