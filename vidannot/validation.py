"""Checking what users give against a model, with errors that name the key and the way out."""

import difflib
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from vidannot.errors import UsageError

Model = TypeVar("Model", bound=BaseModel)


def validate(data: Any, model: type[Model], source: object) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key also causes a missing one; the misspelling is the news.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        key = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"]).lstrip(".")
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            choices = _keys_at(model.model_json_schema(), fault["loc"][:-1])
            message = f"unknown key{suggestion(str(fault['loc'][-1]), choices)}"
        elif fault["type"] == "literal_error":
            choices = fault["ctx"]["expected"].split("'")[1::2]
            message = f"unknown value {fault['input']!r}{suggestion(str(fault['input']), choices)}"
        elif fault["type"] in ("model_type", "dict_type"):
            message = "should be `key: value` lines"
        elif isinstance(fault["input"], str | int | float) and fault["type"] != "value_error":
            message = f"{message}, not {str(fault['input'])[:60]!r}"
        raise UsageError(": ".join(filter(None, (str(source), key, message)))) from error


def suggestion(typed: str, choices: list[str]) -> str:
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(typed.casefold(), by_folded, 1, 0)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""


def _keys_at(root: dict[str, Any], location: tuple[int | str, ...]) -> list[str]:
    """The keys that a JSON Schema allows at a place."""

    def resolve(node: dict[str, Any]) -> dict[str, Any]:
        node = node.get("anyOf", [node])[0]
        return dict(root["$defs"][node["$ref"].split("/")[-1]]) if "$ref" in node else node

    node = resolve(root)
    for step in location:
        inner = node.get("properties", {}).get(step) or node.get("items")
        node = resolve(inner or node.get("additionalProperties") or {})
    return list(node.get("properties", {}))
