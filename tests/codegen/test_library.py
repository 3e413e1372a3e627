import subprocess

import pytest

from fuzzynose.codegen.c.library import library_name, render_library
from fuzzynose.codegen.c.text import identifiers
from fuzzynose.codegen.program import Program
from fuzzynose.files import write_folder
from tests.support.c import WARNINGS, compile_c
from tests.support.programs import KINDS, random_program

NAMES = [
    "2-butanone",
    "café",
    '12" pizza',
    "a*/b",
    "LOW",
    "red wine",
    "red-wine",
    "end\\",
    "??/",
    "count",
    "%s\n",
    "茶",
]
COMPILERS = {
    "c99": ["gcc", "-std=c99"],
    "c++11": ["g++", "-std=c++11", "-xc++"],
    "avr c99": ["avr-gcc", "-mmcu=atmega328p", "-std=c99"],
    "avr c++11": ["avr-g++", "-mmcu=atmega328p", "-std=c++11", "-xc++"],
}
PRINT_NAMES = r"""
#include <stdio.h>
#include "model.h"
int main(void)
{
    char name[MODEL_NAME_SIZE];
    for (uint8_t i = 0; i <= MODEL_CLASS_COUNT; i++) model_class_name(i, name), printf("%s|", name);
    for (uint8_t i = 0; i <= MODEL_INPUT_COUNT; i++) model_input_name(i, name), printf("%s|", name);
    return 0;
}
"""


def renamed(program, names):
    inputs = [
        each.model_copy(update={"name": n, "unit": n}) for each, n in zip(program.inputs, names, strict=False)
    ]
    return Program.model_validate(dict(program, classes=names[: len(program.classes)], inputs=inputs))


@pytest.mark.parametrize("first", range(0, len(NAMES), 2))
def test_names_that_are_not_c_survive(first, tmp_path):
    program = renamed(random_program(first, KINDS[first % 3]), NAMES[first:] + NAMES[:first])
    printed = subprocess.check_output(
        [compile_c(program, tmp_path, PRINT_NAMES)], env={"ASAN_OPTIONS": "detect_leaks=0"}
    )
    assert printed.decode().split("|") == [
        *program.classes,
        "",
        *(each.name for each in program.inputs),
        "",
        "",
    ]


def test_identifiers_stay_distinct():
    assert identifiers(["red wine", "red-wine", "Red_wine 2", "茶", "count"], ["COUNT"]) == [
        "RED_WINE",
        "RED_WINE_2",
        "RED_WINE_2_2",
        "X",
        "COUNT_2",
    ]
    assert [library_name(stem) for stem in ("My Nose", "3", "math")] == ["my_nose", "nose_3", "nose_math"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_runtime_takes_the_name_of_the_library(kind):
    library = render_library(random_program(1, kind), "Kitchen", "size")
    sources = {path: text for path, text in library.items() if path.startswith("src/")}
    assert all(path.startswith("src/Kitchen") for path in sources)
    assert "model_" not in "".join(sources.values()).lower()


@pytest.mark.parametrize("compiler", COMPILERS)
def test_several_models_link_into_one_program_without_a_warning(compiler, tmp_path):
    names = [f"{kind}{seed}" for seed in (1, 2) for kind in KINDS]
    for seed, name in enumerate(names):
        write_folder(
            tmp_path / name,
            render_library(random_program(seed, name[:-1]), name, ("speed", "size")[seed % 2]),
        )
    includes = "".join(f'#include "{name}/src/{name}.h"\n' for name in names)
    calls = " | ".join(f"({name}_classify(row) >= {name.upper()}_CLASS_COUNT)" for name in names)
    (tmp_path / "use.c").write_text(f"{includes}int use(const int16_t *row) {{ return {calls}; }}\n")
    (tmp_path / "main.c").write_text(
        f"{includes}int use(const int16_t *row);\n"
        "int main(void) { static int16_t row[99]; return use(row); }\n"
    )
    flags = [*WARNINGS, "-Os", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"]
    subprocess.run([*COMPILERS[compiler], *flags, *tmp_path.rglob("*.c"), "-o", tmp_path / "run"], check=True)
    if compiler.startswith("avr"):
        symbols = subprocess.check_output(["avr-nm", tmp_path / "run"], text=True)
        assert not [word for word in ("malloc", "sf3", "__do_copy_data") if word in symbols]
    else:
        assert subprocess.run([tmp_path / "run"], check=False).returncode == 0
