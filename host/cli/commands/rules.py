from typing import Annotated

import typer

from fuzzynose.cli.options import AsJson, ModelPath
from fuzzynose.cli.output import note, print_json
from fuzzynose.text import counted, printable


def command(
    model: ModelPath,
    reading: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VALUES",
            help='Show only the rules behind this reading: "R1=9.8, R2=7.1", or bare numbers in the order of '
            "the model's inputs. Repeat it to give the readings that came before, the earliest first.",
        ),
    ] = None,
    json: AsJson = False,
) -> None:
    """Print a tree's or a forest's rules in words."""
    from fuzzynose.codegen.trees.rules import rules_for, rules_of
    from fuzzynose.codegen.verdict import Status
    from fuzzynose.model.file import Model
    from fuzzynose.model.typed import parse_reading

    loaded = Model.load(model)
    program = loaded.program
    verdict = {}
    if reading:
        trace = loaded.predict([parse_reading(text, program.inputs) for text in reading])
        rules = rules_for(program, trace.features[-1])
        verdict = {"status": Status(trace.status[-1]).word, "nearest": program.classes[trace.nearest[-1]]}
        if len(reading) <= program.warm_up:
            note(
                f"This model follows changes over time, and needs {counted(program.warm_up + 1, 'reading')}."
            )
    else:
        rules = rules_of(program)

    if json:
        fields = [
            {
                "tree": rule.tree,
                "conditions": rule.conditions,
                "class": rule.label,
                "share": round(rule.share, 4),
            }
            for rule in rules
        ]
        print_json({**verdict, "rules": fields})
        return
    if verdict:
        print(f"Status {verdict['status']}, nearest class {printable(verdict['nearest'])}.")
    note("Each rule follows the rough share of the training rows that it covers.")
    for rule in rules:
        tree = f"tree {rule.tree + 1:<3} " if rules[-1].tree else ""
        print(f"{tree}{rule.share:6.1%}  {printable(str(rule))}")
