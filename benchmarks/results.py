"""Measured cases, as benchmarks/baseline.json keeps them."""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel

from benchmarks.case import Case, Peer, Target
from benchmarks.measure import Cost, measure
from fuzzynose.project import tools

BASELINE = Path(__file__).with_name("baseline.json")
_EXACT_METRICS = ("cycles", "worst_cycles", "flash", "ram", "stack")


class Row(BaseModel):
    """A cost is None where the entry does not fit the chip, or cannot be built for it."""

    exact: bool
    avr: Cost | None
    rv32: Cost | None


class Result(BaseModel):
    rows: dict[str, Row]
    targets: tuple[Target, ...]
    binding: bool = True

    def figure(self, target: Target) -> float:
        """What `target` limits."""
        value = self._avr(target.entry, target.metric)
        return value / self._avr(target.peer, target.metric) if target.peer else value

    def faults(self, before: "Result | None") -> Iterator[str]:
        """Wrong answers, missed targets, and our costs that have risen since `before`."""
        for target in self.targets if self.binding else ():
            if (figure := self.figure(target)) > target.at_most:
                of = f" of {target.peer}'s" if target.peer else ""
                yield f"{target.entry}: {target.metric} is {figure:.4g}{of}, over {target.at_most:.4g}"
        for name, row in self.rows.items():
            earlier = before.rows.get(name) if before else None
            for chip in ("avr", "rv32") if row.exact else ():
                now, then = getattr(row, chip), getattr(earlier, chip, None)
                if now and now.agreement < 1:
                    yield f"{name}: agrees with Python on {now.agreement:.1%} of the rows on {chip}"
                for metric in _EXACT_METRICS if now and then else ():
                    old, new = getattr(then, metric), getattr(now, metric)
                    if new > old:
                        yield f"{name}: {metric} on {chip} rose from {old} to {new}"

    def _avr(self, entry: str, metric: str) -> float:
        return float(getattr(self.rows[entry].avr, metric))


class Results(BaseModel):
    tools: dict[str, str] = {}
    modules: dict[str, dict[str, Result]] = {}  # by module of benchmarks.cases, and then by title


def run_case(case: Case, baseline: Result | None = None) -> Result:
    """With a `baseline`, the extras are left out and the peers' figures are copied from it."""
    rows = {}
    for entry in (*case.entries, *(() if baseline else case.extras())):
        if isinstance(entry, Peer):
            if baseline:
                rows[entry.name] = baseline.rows[entry.name]
                continue
            entry = entry.entry(entry.name)
        avr = measure(entry, "mega")
        rows[entry.name] = Row(
            exact=entry.exact, avr=avr, rv32=measure(entry, "rv32") if avr and entry.rv32 else None
        )
    return Result(rows=rows, targets=tuple(case.targets), binding=case.binding)


def tool_versions() -> dict[str, str]:
    """Of all that can move a figure, but for fuzzynose itself."""
    compilers = {
        name: tools.run([tools.find(name), "-dumpversion"], f"Running {name}").strip()
        for name in ("avr-gcc", "riscv64-unknown-elf-gcc")
    }
    return compilers | {name: version(name) for name in ("scikit-learn", "emlearn", "m2cgen", "micromlgen")}
