"""The base of everything that is stored in a file."""

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, SerializerFunctionWrapHandler, model_serializer


class Frozen(BaseModel):
    """Immutable, and validated with no unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Extended(Frozen):
    """Has fields that came after its first release, each of which is written only if it is not the default.

    So what makes no use of them keeps its fingerprint, and still opens in the releases that lack them.
    """

    added_fields: ClassVar[tuple[str, ...]]

    @model_serializer(mode="wrap")
    def _without_unused(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        fields = type(self).model_fields
        unused = [name for name in self.added_fields if getattr(self, name) == fields[name].default]
        return {name: value for name, value in serialize(self).items() if name not in unused}
