"""The catalogue, disguise, and sweeps on several workers.

Sections: catalogue, disguise, sweep (the default), and dask, which needs dask[distributed].
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

from timing import best, table

from ands_symbolic import Representation, counterexample, disguise, equivalent, falsify
from ands_symbolic.runtime.workers import cores
from ands_symbolic.search import strategies


def catalogue():
    def seconds(name, **options):
        def run():
            if counterexample(name, **options).status != "refuted":
                raise SystemExit(f"{name} was not refuted")

        return best(run, repeat=1)

    counterexample("condition-a")  # pays for the imports
    rows = []
    for claim in counterexample():
        r = 1 if claim.name == "erratum-5" else 5
        times = [
            seconds(claim.name),
            seconds(claim.name, seed=1),
            seconds(claim.name, seed=1, visible=3, hidden=r),
        ]
        rows.append([claim.name, *(f"{t:.3f}" for t in times)])
    table(["claim", "smallest (s)", "seeded (s)", "n = 3, r = 5 (s)"], rows)


def disguises():
    rows = []
    for r in (1_000, 10_000, 100_000):
        mu = disguise(Representation([[0] * 9] * 8), dead=r)
        seconds = best(lambda mu=mu: disguise(mu))
        rows.append([f"{r:,}", f"{seconds:.3f}"])
    table(["r (n = 8)", "disguise (s)"], rows)


def swept(executor):
    """A true conjecture, so that every try is made."""
    start = time.perf_counter()
    found = falsify(
        lambda mu: equivalent(mu, disguise(mu)),
        strategies.representations(),
        tries=3000,
        executor=executor,
        timeout=None,
    )
    return time.perf_counter() - start, found


def compare(executors):
    with ThreadPoolExecutor(1) as one:
        alone, expected = swept(one)
    rows = [["one worker", f"{alone:.2f}"]]
    for name, executor in executors.items():
        seconds, found = swept(executor)
        if found != expected:
            raise SystemExit(f"{name} gave another answer")
        rows.append([name, f"{seconds:.2f}"])
    table([f"{expected.tries:,} tries on", "elapsed seconds"], rows)


def sweep():
    with ProcessPoolExecutor(cores(), get_context("spawn")) as pool:
        compare({f"the default, {cores()} cores": None, f"a pool of {cores()} processes": pool})


def dask():
    from distributed import Client

    with Client(n_workers=cores(), threads_per_worker=1, dashboard_address=None) as client:
        compare({f"a local Dask cluster of {cores()}": client.get_executor()})


SECTIONS = {"catalogue": catalogue, "disguise": disguises, "sweep": sweep, "dask": dask}

if __name__ == "__main__":
    for section in sys.argv[1:] or ["catalogue", "disguise", "sweep"]:
        SECTIONS[section]()
