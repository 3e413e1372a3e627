"""The `fuzzynose` program: finds the commands and turns errors into exit statuses."""

import io
import os
import sys
import warnings
from importlib import import_module
from itertools import chain
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from fuzzynose import __version__
from fuzzynose.cli import commands
from fuzzynose.errors import FuzzynoseError, InputError
from fuzzynose.text import printable

# The registry of cli/commands, in the order of the work.
_GROUPS = {
    "Get started": ["demo", "init", "doctor"],
    "Record": ["baseline", "record", "inspect"],
    "Train": ["train", "evaluate", "report", "predict", "rules", "rank", "cluster", "update"],
    "Put the model on a board": ["generate", "build", "flash", "verify"],
    "Use the board": ["stream", "teach", "simulate"],
}


class _Grouped(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Each with the whole first paragraph of its help."""
        width = max(map(len, self.commands))
        for title, names in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), (self.commands[name].help or "").split("\n\n")[0]) for name in names]
                )


app = typer.Typer(
    cls=_Grouped,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name in chain(*_GROUPS.values()):
    app.command(_name)(import_module(f"{commands.__name__}.{_name}").command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"fuzzynose {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    """Train a fuzzy smell classifier, flash it to a board, and prove that the board agrees with Python.

    New here? Run `fuzzynose demo`.
    """


def _fail(message: str, status: int) -> NoReturn:
    print("error:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    sys.exit(status)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show is spelled out
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(action=None if sys.warnoptions else "ignore"):  # they are for developers
            app(arguments, prog_name="fuzzynose")
    except FuzzynoseError as error:
        _fail(str(error), error.exit_status)
    except MemoryError:
        _fail("Out of memory. Use fewer rows or columns, or a larger machine.", InputError.exit_status)
    except OSError as error:
        if error.filename is None:
            _fail(str(error), FuzzynoseError.exit_status)
        way_out = "Check the path, its permissions and the free space."
        _fail(f"{os.fsdecode(error.filename)}: {error.strerror}. {way_out}", InputError.exit_status)
