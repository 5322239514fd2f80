"""The base of every validated value: settings, stored records and results."""

import ast
import inspect
from itertools import pairwise
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler


class Value(BaseModel):
    """Immutable and closed to unknown keys. Attribute docstrings become the JSON Schema's text."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,  # A command pays only for the models that it uses.
    )

    def replace(self, **changes: Any) -> Self:
        """A copy with changes, which are not checked."""
        return self.model_copy(update=changes)

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: GetJsonSchemaHandler, /) -> Any:
        # Not `use_attribute_docstrings`, which would parse the source at each command's start.
        schema = handler(core)
        fields = handler.resolve_ref_schema(schema)["properties"]
        for base in (each for each in cls.__mro__ if each.__module__.startswith("vidannot.")):
            [definition] = ast.parse(inspect.getsource(base)).body
            for pair in pairwise(ast.iter_child_nodes(definition)):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        fields.get(name, {}).setdefault("description", inspect.cleandoc(text))
        return schema
