"""Which tools a build would use, and whether they are there. It builds nothing and asks no registry."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import platformio

from fuzzynose.errors import DeviceError, InputError
from fuzzynose.project import tools
from fuzzynose.project.toolchain import official_compiler, toolchain_setting
from fuzzynose.rig.boards.spec import BoardSpec


class Tool(NamedTuple):
    name: str
    detail: str  # its version or place; or what is wrong, and the remedy
    is_problem: bool = False  # a build or an upload would fail, even online


def describe_tools(board: BoardSpec) -> list[Tool]:
    return [Tool("PlatformIO", platformio.__version__), *_toolchain(board)]


def _toolchain(board: BoardSpec) -> list[Tool]:
    try:
        setting = toolchain_setting()
    except InputError as error:
        return [Tool("toolchain", str(error), True)]
    if setting == "system":
        if board.system_build:
            return [Tool("toolchain", "the system's, since FUZZYNOSE_TOOLCHAIN is system"), *_system_tools()]
        remedy = f"FUZZYNOSE_TOOLCHAIN is system, which cannot build for the {board.title}. Unset it."
        return [Tool("toolchain", remedy, True)]
    if compiler := official_compiler(board):
        return [
            Tool("toolchain", "PlatformIO's, installed"),
            _tool(compiler.name, lambda: _version(compiler)),
        ]
    fetched = "PlatformIO's, which the first build fetches"
    if setting == "auto" and board.system_build:
        fallbacks = [tool._replace(is_problem=False) for tool in _system_tools()]
        return [Tool("toolchain", f"{fetched}; offline, the system's"), *fallbacks]
    return [Tool("toolchain", f"{fetched}, so it must be online")]


def _system_tools() -> list[Tool]:
    return [
        _tool("avr-gcc", lambda: _version(tools.find("avr-gcc"))),
        _tool("Arduino core", tools.arduino_avr_core),
        _tool("avrdude", lambda: tools.find("avrdude")),
    ]


def _tool(name: str, describe: Callable[[], object]) -> Tool:
    try:
        return Tool(name, str(describe()))
    except DeviceError as error:
        return Tool(name, re.sub(r"\s*\n", " ", str(error)), True)


def _version(compiler: str | Path) -> str:
    return tools.run([compiler, "-dumpversion"], "Running it").strip()
