"""What `train` and `evaluate` print about a model, for a person to read and for --json."""

from pathlib import Path
from typing import Any

from fuzzynose.cli.output import note, print_json, print_table
from fuzzynose.codegen.c.library import estimate
from fuzzynose.model.evaluation import Evaluation
from fuzzynose.model.file import Model
from fuzzynose.text import counted, printable

_TOO_FEW = "There are too few rows to hold any out for scoring."
_MOST_MATRIX_CLASSES = 12  # a wider matrix would not fit a terminal


def as_json(evaluation: Evaluation) -> dict[str, Any]:
    per_class = {each.name: each.model_dump(exclude={"name"}) for each in evaluation.per_class}
    return {**evaluation.model_dump(mode="json"), "per_class": per_class}


def print_evaluation(evaluation: Evaluation) -> None:
    for caution in evaluation.cautions:
        print(f"Caution: {printable(caution)}")
    interval = f" ({evaluation.interval_text})" if evaluation.interval else ""
    print(f"Accuracy: {evaluation.accuracy:.1%}{interval}")
    rows = counted(evaluation.rows, "row")
    if evaluation.recordings < evaluation.rows:
        rows += f" of {counted(evaluation.recordings, 'recording')}"
    print(f"  on {rows}: {printable(evaluation.method)}")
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
    statuses = (f"{n / evaluation.rows:.1%} {word}" for word, n in evaluation.statuses.items() if n)
    print(f"Status: {', '.join(statuses)}\n")
    _print_classes(evaluation)


def _print_classes(evaluation: Evaluation) -> None:
    names = evaluation.classes
    is_narrow = len(names) <= _MOST_MATRIX_CLASSES
    confusion_headings = [f"as {name}" for name in names] if is_narrow else ["taken for"]
    table = [["class", "rows", "recall", "precision", *confusion_headings]]
    for index, (each, counts) in enumerate(zip(evaluation.per_class, evaluation.confusion, strict=True)):
        shares = ["-" if share is None else f"{share:.1%}" for share in (each.recall, each.precision)]
        mistakes = [(n, names[other]) for other, n in enumerate(counts) if n and other != index]
        worst = ", ".join(f"{name} {n:,}" for n, name in sorted(mistakes, reverse=True)[:3])
        confusion = [f"{n:,}" for n in counts] if is_narrow else [worst]
        table.append([names[index], f"{each.rows:,}", *shares, *confusion])
    print_table(table, text_columns=(0,) if is_narrow else (0, 4))


def print_training(model: Model, path: Path, json: bool) -> None:
    program, evaluation = model.program, model.evaluation
    size = estimate(program, "size")
    note(*(evaluation.remarks if evaluation else [_TOO_FEW]))
    if json:
        note(*(evaluation.cautions if evaluation else ()))
        unscored = {"accuracy": None, "classes": program.classes, "cautions": [_TOO_FEW]}
        print_json(
            {
                **(as_json(evaluation) if evaluation else unscored),
                "model": str(path),
                "summary": program.classifier.summary,
                "board": model.board,
                "inputs": [channel.name for channel in program.inputs],
                "warm_up_rows": program.warm_up,
                "estimated_flash_bytes": size.flash_bytes,
                "state_bytes": size.ram_bytes,
            }
        )
        return
    if evaluation:
        print_evaluation(evaluation)
        if len(evaluation.trade_offs) > 1:
            print("\nAccuracy against size in the search (* chosen; a lead that may be luck does not count):")
            table = [
                ["*" * each.chosen, f"{each.accuracy:.1%}", f"{each.flash_bytes:,} bytes", each.description]
                for each in evaluation.trade_offs
            ]
            print_table(table, text_columns=(0, 3))
    fit = f", which fits the {model.board}" if model.board else ""
    print(f"\nWrote {printable(str(path))}: {program.classifier.summary}.")
    print(f"It takes about {size.flash_bytes:,} bytes of flash{fit}.")
