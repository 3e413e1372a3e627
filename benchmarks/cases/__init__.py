"""A module for each family of benchmarks, with `cases(data: Path, models: Models) -> Iterator[Case]`."""
