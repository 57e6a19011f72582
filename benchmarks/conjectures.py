"""How many of the false conjectures are refuted in 10 s of CPU time each.

Methods: text (the default) is `counterexample`; plain is `falsify` on `representations`, which
any release can run; shapes is `falsify` on `networks`, with no margin. All use one process,
and only the first spends time on shrinking.
"""

import itertools
import os
import signal
import sys
import time
from functools import partial

from false_conjectures import CONJECTURES
from hypothesis.errors import Flaky

from ands_symbolic import counterexample, falsify
from ands_symbolic.search import strategies

SECONDS = 10


class Late(BaseException):
    """The CPU time is used up. Wall time would depend on what else the machine does."""


def late(deadline, *_):
    if time.process_time() > deadline:  # the timer's own count of CPU time is rough
        raise Late


def by_falsify(conjecture, strategy):
    for seed in itertools.count():
        found = falsify(conjecture.predicate, strategy, seed=seed, shrinks=0, timeout=None)
        if found.status == "refuted":
            return found.witness
    return None


METHODS = {
    "text": lambda c: counterexample(c.text, timeout=None).models.get("m"),
    "plain": lambda c: by_falsify(c, strategies.representations(c.n, c.r)),
    "shapes": lambda c: by_falsify(c, strategies.networks(c.n, c.r)),
}


def measure(method):
    refuted = 0
    for k, conjecture in enumerate(CONJECTURES, 1):
        cpu, wall = time.process_time(), time.monotonic()
        signal.signal(signal.SIGPROF, partial(late, cpu + SECONDS))
        signal.setitimer(signal.ITIMER_PROF, SECONDS / 2, 0.1)
        try:
            witness = METHODS[method](conjecture)
        except (Late, Flaky):  # hypothesis takes a draw that was cut short for a flaky one
            witness = None
        signal.setitimer(signal.ITIMER_PROF, 0)
        cpu, wall = time.process_time() - cpu, time.monotonic() - wall
        if witness is not None and conjecture.predicate(witness):
            raise SystemExit(f"the direct calls do not confirm the witness of {conjecture.text}")
        refuted += witness is not None
        print(f"{k:2} {cpu:5.1f} s CPU {wall:5.1f} s wall  {witness!r}", flush=True)
    print(f"{method}: {refuted} of {len(CONJECTURES)} refuted")


if __name__ == "__main__":
    os.environ["ANDS_WORKERS"] = "1"
    for name in sys.argv[1:] or ["text"]:
        measure(name)
