"""Running a training's tasks on every core, with one progress bar across its stages."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed

Task = TypeVar("Task")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]


class Workers:
    """Threads: the heavy loops release the interpreter's lock, and the data is not copied."""

    def __init__(self, progress: Progress | None, expected_tasks: int, threads: int) -> None:
        self._progress, self._expected, self._threads, self._done = progress, expected_tasks, threads, 0

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        results = []
        pool = Parallel(n_jobs=self._threads, require="sharedmem", return_as="generator")
        for result in pool(delayed(work)(task) for task in tasks):
            results.append(result)
            self._done += 1
            if self._progress:
                self._progress(self._done, max(self._expected, self._done + 1))
        return results
