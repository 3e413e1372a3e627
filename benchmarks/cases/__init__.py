"""One module for each family of benchmarks. Each has `cases(data: Path) -> Iterator[Case]`."""
