"""The base of every validated value: settings, stored records and results."""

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
