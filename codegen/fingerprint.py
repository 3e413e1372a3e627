"""The 32 bits by which a board says which program it holds, and to which its stored lessons are tied.

They begin the SHA-256 of the program's compact JSON. That leaves out each field that is at its default, so a
new optional field changes no stored model's fingerprint. In return, a default must never change.
"""

import hashlib
import re
from typing import Any, get_args

from pydantic import BaseModel

# Model format 1 wrote these even at their defaults. The table is closed: a new field never joins it.
_ALWAYS_WRITTEN = {
    "Program": "period_ms warm_up smoothing envelope",
    "Channel": "unit categories scale least most floor rail frozen_after",
    "Scale": "per_unit offset",
    "Envelope": "limit",
    "Confidence": "margins least_margin",
    "Tree": "feature low high inside outside percent_inside",
    "Lamda": "limit lesson_slots",
    "NumericTerm": "floor ceiling tally",
    "CategoryTerm": "tally",
    "NumericTally": "is_pair widen sigma rows low high step_sigma weights means variances half_widths",
    "CategoryTally": "similarities rows categories counts",
}
_STRING_OR_UNSIGNED_EXPONENT = re.compile(r'("(?:[^"\\]|\\.)*")|e(?=\d)')


def fingerprint_of(stored: BaseModel) -> int:
    left_out = unused_fields(stored)
    left_out.setdefault("classifier", {})["lesson_slots"] = True  # each build has as many as fit its board
    text = stored.model_dump_json(exclude=left_out)
    # pydantic spells 1e+16 with its sign or without, depending on its version.
    text = _STRING_OR_UNSIGNED_EXPONENT.sub(lambda found: found[1] or "e+", text)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])


def unused_fields(stored: object) -> dict[Any, Any]:
    """The fields to leave out, at any depth, in the form of pydantic's `exclude`."""
    if isinstance(stored, BaseModel):
        always = " ".join(_ALWAYS_WRITTEN.get(each.__name__, "") for each in type(stored).__mro__).split()
        unused = {}
        for name, field in type(stored).model_fields.items():
            value = getattr(stored, name)
            is_tag = get_args(field.annotation) == (value,)  # a Literal of one value, which names the class
            is_default = value == field.get_default(call_default_factory=True)
            unused[name] = (is_default and not is_tag and name not in always) or unused_fields(value)
    elif isinstance(stored, tuple | list) and stored and isinstance(stored[0], BaseModel):
        unused = dict[Any, Any](enumerate(map(unused_fields, stored)))
    else:
        return {}
    return {key: inner for key, inner in unused.items() if inner}
