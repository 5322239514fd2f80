"""Write the command reference from the code: `python docs/make_commands.py`."""

from pathlib import Path

import typer

from vidannot.cli import app

PAGE = Path(__file__).with_name("commands.md")
HEAD = """# Commands

<!-- Written by make_commands.py. -->

`--version` prints the version. `--debug`, with any command, adds the traceback to each error.
[config.md](config.md) has the settings that have no flag.
"""


def argument(parameter):
    word = parameter.metavar or parameter.name.upper()
    return word if parameter.required or word.startswith("[") else f"[{word}]"


def option(parameter):
    value = [] if parameter.is_flag else [parameter.metavar or parameter.name.upper()]
    return " ".join([", ".join(parameter.opts + parameter.secondary_opts), *value])


def sections(command, words, level):
    for name, each in getattr(command, "commands", {}).items():
        arguments = [p for p in each.params if p.param_type_name == "argument"]
        usage = [*words, name, *map(argument, arguments)]
        yield f"{'#' * level} {name}\n\n    {' '.join(usage)}\n\n{each.help}\n"
        rows = [(argument(p), p.help) for p in arguments if p.help and p.metavar != "OUT"]
        rows += [(option(p), p.help or "") for p in each.params if p not in arguments]
        if rows:
            cells = ([text.replace("|", r"\|") for text in row] for row in dict.fromkeys(rows))
            lines = (f"| `{words}` | {meaning} |\n" for words, meaning in cells)
            yield "| Argument | Meaning |\n|---|---|\n" + "".join(lines)
        yield from sections(each, usage, level + 1)


def reference():
    return "\n".join([HEAD, *sections(typer.main.get_command(app), ["vidannot"], 2)])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
