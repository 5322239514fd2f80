"""The base of every validated value: settings, stored records and results."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Immutable and closed to unknown keys. Attribute docstrings become the JSON Schema's text."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,  # A command pays only for the models that it uses.
    )

    def replace(self, **changes: Any) -> Self:
        """A copy with changes, which are not checked."""
        return self.model_copy(update=changes)
