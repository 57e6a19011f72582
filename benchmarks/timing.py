"""What the benchmark scripts share: a stopwatch and a Markdown table."""

import gc
import time
from collections.abc import Callable, Iterable, Sequence


def best(work: Callable[[], object], repeat: int = 3) -> float:
    """The shortest of several runs, in seconds: noise only ever adds time."""
    times = []
    for _ in range(repeat):
        gc.collect()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n|" + " --- |" * len(header))
    for row in rows:
        cells = (f"{x:.3g}" if isinstance(x, float) else str(x) for x in row)
        print("| " + " | ".join(cells) + " |", flush=True)
