"""An Evaluation, for a person to read and for --json."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from fuzzynose.text import counted, printable

if TYPE_CHECKING:
    from fuzzynose.model.evaluation import Evaluation

_MOST_MATRIX_CLASSES = 12  # a wider matrix would not fit a terminal


def as_json(evaluation: "Evaluation") -> dict[str, Any]:
    per_class = {each.name: each.model_dump(exclude={"name"}) for each in evaluation.per_class}
    return {**evaluation.model_dump(mode="json"), "per_class": per_class}


def print_evaluation(evaluation: "Evaluation") -> None:
    for caution in evaluation.cautions:
        print(f"Caution: {printable(caution)}")
    interval = f" ({evaluation.interval_text})" if evaluation.interval else ""
    print(f"Accuracy: {evaluation.accuracy:.1%}{interval}")
    rows = counted(evaluation.rows, "row")
    within = (
        f" of {counted(evaluation.recordings, 'recording')}"
        if evaluation.recordings < evaluation.rows
        else ""
    )
    print(f"  on {rows}{within}: {printable(evaluation.method)}")
    if other := evaluation.other_days:
        days = f"{counted(other.rows, 'row')} of {counted(other.days, 'day')}"
        print(f"  {other.accuracy:.1%} on days that the model never saw ({days})")
    for words, share in (
        ("after warm-up", evaluation.settled_accuracy),
        ("after warm-up, with the recordings played back to back", evaluation.back_to_back_accuracy),
        ("where the status is ok", evaluation.ok_accuracy),
    ):
        if share is not None:
            print(f"  {share:.1%} {words}")
    print(
        "Status:",
        ", ".join(f"{n / evaluation.rows:.1%} {word}" for word, n in evaluation.statuses.items() if n),
    )
    print()
    _print_classes(evaluation)


def _print_classes(evaluation: "Evaluation") -> None:
    names = [printable(name) for name in evaluation.classes]
    is_narrow = len(names) <= _MOST_MATRIX_CLASSES
    table = [
        [
            "class",
            "rows",
            "recall",
            "precision",
            *([f"as {n}" for n in names] if is_narrow else ["taken for"]),
        ]
    ]
    for index, (each, counts) in enumerate(zip(evaluation.per_class, evaluation.confusion, strict=True)):
        shares = ["-" if share is None else f"{share:.1%}" for share in (each.recall, each.precision)]
        mistakes = sorted(
            ((n, names[other]) for other, n in enumerate(counts) if n and other != index), reverse=True
        )
        worst = ", ".join(f"{name} {n:,}" for n, name in mistakes[:3])
        table.append(
            [names[index], f"{each.rows:,}", *shares, *([f"{n:,}" for n in counts] if is_narrow else [worst])]
        )
    print_table(table, text_columns=(0,) if is_narrow else (0, 4))


def print_table(rows: Sequence[Sequence[str]], text_columns: Sequence[int]) -> None:
    """Text is set to the left, and numbers to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.ljust(widths[i]) if i in text_columns else cell.rjust(widths[i])
            for i, cell in enumerate(row)
        )
        print("  ".join(cells).rstrip())
