"""python -m benchmarks: measures fuzzynose and its peers on simulated chips."""

import pkgutil
from importlib import import_module
from typing import Annotated

import typer

import benchmarks.cases
from benchmarks.datasets import DEFAULT_FOLDER, DataFolder
from benchmarks.page import write_page
from benchmarks.results import BASELINE, Results, run_case, tool_versions
from fuzzynose.files import write_atomic


def main(
    only: Annotated[
        list[str] | None, typer.Option(help="A module of benchmarks/cases. Default: all.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail if a cost has risen.")] = False,
    data: DataFolder = DEFAULT_FOLDER,
) -> None:
    """Write docs/benchmarks.md and the baseline. A wrong answer or a missed target is a failure."""
    modules = [module.name for module in pkgutil.iter_modules(benchmarks.cases.__path__)]
    if unknown := set(only or ()) - set(modules):
        raise typer.BadParameter(f"no {unknown.pop()}; choose from {', '.join(modules)}", param_hint="--only")
    baseline = Results.model_validate_json(BASELINE.read_bytes())
    measured = Results(tools=tool_versions())
    faults = []
    for module in only or modules:
        measured.modules[module] = {}
        for case in import_module(f"benchmarks.cases.{module}").cases(data):
            print(case.title, flush=True)
            result = measured.modules[module][case.title] = run_case(case, with_extras=not check)
            before = baseline.modules.get(module, {}).get(case.title) if check else None
            if check and (before is None or not result.rows.keys() <= before.rows.keys()):
                faults.append(
                    f"{case.title}: is not in the baseline; run python -m benchmarks --only {module}"
                )
            faults += [f"{case.title}: {fault}" for fault in result.faults(before)]
            for name, row in result.rows.items():
                cost = (
                    f"{row.avr.cycles:>12,.1f} cycles {row.avr.flash:>8,} bytes"
                    if row.avr
                    else "does not fit"
                )
                print(f"  {name:<44}{cost}")

    if not check:
        kept = Results.model_validate_json(BASELINE.read_bytes()).modules | measured.modules
        measured.modules = {
            module: kept[module] for module in sorted(modules, reverse=True) if module in kept
        }
        write_atomic(BASELINE, measured.model_dump_json(indent=1) + "\n")
        write_page(measured)
    elif faults and measured.tools != baseline.tools:
        faults.append(f"The baseline was measured with {baseline.tools}, and this run with {measured.tools}.")
    for fault in faults:
        typer.echo(fault, err=True)
    raise typer.Exit(1 if faults else 0)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    app()
