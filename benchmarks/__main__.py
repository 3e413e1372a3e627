"""python -m benchmarks: measures fuzzynose and its peers on simulated chips."""

import pkgutil
from importlib import import_module
from typing import Annotated

import typer

import benchmarks.cases
from benchmarks.datasets import DEFAULT_FOLDER, DataFolder
from benchmarks.page import write_page
from benchmarks.results import BASELINE, Results, run_case, tool_versions
from benchmarks.stored import Models
from fuzzynose.errors import InputError
from fuzzynose.files import write_atomic


def main(
    only: Annotated[
        list[str] | None, typer.Option(help="A module of benchmarks/cases. Default: all.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Measure the stored models; fail if a cost has risen.")
    ] = False,
    data: DataFolder = DEFAULT_FOLDER,
) -> None:
    """Refit the models, and write them, the baseline and docs/benchmarks.md.

    A wrong answer or a missed target is a failure.
    """
    modules = [module.name for module in pkgutil.iter_modules(benchmarks.cases.__path__)]
    if unknown := set(only or ()) - set(modules):
        raise typer.BadParameter(f"no {unknown.pop()}; choose from {', '.join(modules)}", param_hint="--only")
    baseline = Results.model_validate_json(BASELINE.read_bytes())
    measured = Results(tools=tool_versions())
    faults = []
    models = {module: Models(module, refit=not check) for module in only or modules}
    for module in models:
        measured.modules[module] = {}
        for case in import_module(f"benchmarks.cases.{module}").cases(data, models[module]):
            print(case.title, flush=True)
            before = baseline.modules.get(module, {}).get(case.title) if check else None
            if check and (before is None or any(entry.name not in before.rows for entry in case.entries)):
                faults.append(
                    f"{case.title}: is not in the baseline; run python -m benchmarks --only {module}"
                )
                continue
            result = measured.modules[module][case.title] = run_case(case, before)
            faults += [f"{case.title}: {fault}" for fault in result.faults(before)]
            for name, row in result.rows.items():
                cost = (
                    f"{row.avr.cycles:>12,.1f} cycles {row.avr.flash:>8,} bytes"
                    if row.avr
                    else "does not fit"
                )
                print(f"  {name:<44}{cost}")

    if not check:
        for fitted in models.values():
            fitted.save()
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
    try:
        app()
    except InputError as error:
        raise SystemExit(str(error)) from None
