"""The options that shape a LAMDA model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer

from fuzzynose.errors import InputError


@dataclass(frozen=True)
class LamdaOptions:
    """Each text is a value for all columns, or COLUMN=VALUE; commas separate several."""

    adequacy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[C=]KIND",
            help="LAMDA: binomial, gaussian, crisp, triangular or qualitative; "
            "for all columns or for one. Repeatable.",
        ),
    ] = None
    connective: Annotated[
        Literal["minmax", "probabilistic"] | None,
        typer.Option(help="LAMDA: how the columns' adequacies are joined."),
    ] = None
    exigency: Annotated[
        float | None,
        typer.Option(metavar="0..1", help="LAMDA: at 1 every column must fit a class, at 0 any one."),
    ] = None
    limit: Annotated[
        float | None,
        typer.Option(metavar="0..1", help="LAMDA: under this global adequacy a smell is unknown."),
    ] = None
    sigma: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[C=]SIGMA",
            help="LAMDA: the noise that sets an interval's width, in the column's unit. `noise` measures it "
            "from row to row; the default, `spread`, is the spread within classes. Repeatable.",
        ),
    ] = None
    confidence_interval: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[C=]LENGTH",
            help="LAMDA: the length of the noise's 95% confidence interval, in place of --sigma. Repeatable.",
        ),
    ] = None
    widen: Annotated[
        bool, typer.Option("--widen", help="LAMDA: widen interval prototypes by their class's spread.")
    ] = False
    similarity: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="LAMDA: a CSV matrix of how alike categories are, with the column's name in its corner. "
            "Repeatable.",
        ),
    ] = None
    keep_features: Annotated[
        int | None, typer.Option(metavar="N", help="LAMDA: keep only the N columns with most MEMBAS weight.")
    ] = None
    min_weight: Annotated[
        float | None,
        typer.Option(metavar="0..1", help="LAMDA: drop columns with no more MEMBAS weight than this."),
    ] = None

    def __post_init__(self) -> None:
        fractions = {"--exigency": self.exigency, "--limit": self.limit, "--min-weight": self.min_weight}
        for option, value in fractions.items():
            if value is not None and not 0 <= value <= 1:
                raise InputError(f"{option} {value:g}: is out of range. Give a number from 0 to 1.")
        if self.keep_features is not None and self.keep_features < 1:
            raise InputError(f"--keep-features {self.keep_features}: keeps nothing. Give 1 or more.")

    @property
    def is_given(self) -> bool:
        return any(value is not None and value is not False and value != [] for value in vars(self).values())
