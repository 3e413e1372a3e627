"""The `fuzzynose` program: finds the commands and turns errors into exit statuses."""

import io
import os
import pkgutil
import sys
import warnings
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from fuzzynose import __version__
from fuzzynose.cli import commands
from fuzzynose.errors import FuzzynoseError, InputError
from fuzzynose.text import printable

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for _module in pkgutil.iter_modules(commands.__path__):
    app.command(_module.name)(import_module(f"{commands.__name__}.{_module.name}").command)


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
