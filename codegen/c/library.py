"""A program as an Arduino and PlatformIO library."""

import re
from importlib.resources import files

from fuzzynose.codegen.c.step import StepPlan
from fuzzynose.codegen.c.text import identifiers, render
from fuzzynose.codegen.costs import Footprint, Usage
from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.verdict import Cause, Status
from fuzzynose.errors import InputError
from fuzzynose.text import counted

_FILES = {
    "src/{name}.h": "library/header.h.j2",
    "src/{name}.c": "library/step.c.j2",
    "src/{name}_names.c": "library/names.c.j2",
    "src/{name}_classifier.c": "{kind}/classifier.c.j2",
    "library.json": "library/library.json.j2",
    "library.properties": "library/library.properties.j2",
    "examples/classify/classify.ino": "library/example.ino.j2",
}
# NAME.h would hide a header of one of these names from the library's own sources or the Arduino core.
# With the last few, NAME_OK is a macro of POSIX or of a chip maker.
_TAKEN_NAMES = frozenset(
    "alloca arduino assert binary ctype eeprom endian errno features float inttypes limits locale math new "  # noqa: SIM905
    "print signal stdarg stdbool stddef stdint stdio stdlib stream string strings time unistd wire "
    "esp f hal r w x".split()
)


def library_usage(program: Program, optimize: Optimize) -> Usage:
    return StepPlan(program).usage + program.classifier.plan(optimize).usage


def estimate(program: Program, optimize: Optimize) -> Footprint:
    """What the library adds to an AVR firmware. Its RAM is NAME_state, less any lessons."""
    return Footprint.of(library_usage(program, optimize))


def library_name(text: str) -> str:
    """A valid name made from any text, such as a model file's."""
    name = identifiers([text])[0].lower()
    return name if _is_valid(name) else f"nose_{name}"


def render_library(program: Program, name: str = "model", optimize: Optimize = "speed") -> dict[str, str]:
    """The text of each file, by its path."""
    if not _is_valid(name):
        raise InputError(
            f"--name {name!r}: a library's name starts with a letter, has up to 48 letters, digits and "
            f"underscores, and is not one that system headers use. Try {library_name(name)}."
        )
    classifier = program.classifier
    context = {
        "name": name,
        "NAME": name.upper(),
        "program": program,
        "classifier": classifier,
        "plan": classifier.plan(optimize),
        "step": StepPlan(program),
        "teachable": classifier.is_teachable,
        "summary": f"{classifier.summary}, {counted(len(program.classes), 'class')}",
        "fingerprint": f"{program.fingerprint:08x}",
        "class_stems": identifiers(program.classes, reserved=["COUNT", "CAPACITY"]),
        "input_stems": identifiers((channel.name for channel in program.inputs), reserved=["COUNT"]),
        "statuses": list(Status),
        "causes": list(Cause),
    }
    library = {
        path.format(name=name): render(template.format(kind=classifier.kind), **context)
        for path, template in _FILES.items()
    }
    banner = render("library/base.j2", **context)
    included = re.findall(rf'^#include "{name}_(\w+\.h)"$', "".join(library.values()), re.MULTILINE)
    return library | {f"src/{name}_{file}": banner + _runtime(file, name) for file in included}


def _runtime(file: str, name: str) -> str:
    """A file of plain C, which is written for a library named `model`, with `name` as its prefix instead."""
    text = (files("fuzzynose.templates") / "runtime" / f"model_{file}").read_text(encoding="utf-8")
    prefixes = {"model": name, "MODEL": name.upper()}
    return re.sub(r"\b(model|MODEL)(?=_)", lambda match: prefixes[match[0]], text)


def _is_valid(name: str) -> bool:
    return bool(re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,47}", name)) and name.lower() not in _TAKEN_NAMES
