"""What the benchmark scripts share: a stopwatch of CPU time, and a Markdown table."""

import gc
import resource
import time
from collections.abc import Callable, Iterable, Sequence


def cpu_time() -> float:
    """The CPU seconds of this process, and of the children that it has waited for.

    Workers that are still alive are not counted, so set ``ANDS_WORKERS=1`` to count all work.
    """
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[..., object], *args: object, **options: object) -> tuple[object, float]:
    """The result of one call, and its CPU seconds."""
    gc.collect()
    start = cpu_time()
    return work(*args, **options), cpu_time() - start


def best(work: Callable[[], object], repeat: int = 3) -> float:
    """The shortest of several runs, in CPU seconds: noise only ever adds time."""
    return min(timed(work)[1] for _ in range(repeat))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n|" + " --- |" * len(header))
    for row in rows:
        cells = (f"{x:.3g}" if isinstance(x, float) else str(x) for x in row)
        print("| " + " | ".join(cells) + " |", flush=True)
