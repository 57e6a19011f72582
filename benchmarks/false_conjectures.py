"""Twenty false conjectures about all tanh networks of a size.

They are model-written, and were fixed before the search was. Each has its text in the language
of claims, and the same as a Python predicate, which is true where an answer is unknown.
"""

from fractions import Fraction
from typing import NamedTuple

from ands_symbolic import equilibria, flow, minimal


class Conjecture(NamedTuple):
    n: int
    r: int
    body: str
    predicate: object

    @property
    def text(self):
        return f"forall(m in networks(n={self.n}, r={self.r}), {self.body})"


def counted(test):
    """A predicate from a test of the numbers of all equilibria, stable ones and sources."""

    def predicate(m):
        found = equilibria(m, digits=3, timeout=1)
        if found.status != "proved" or not all(e.hyperbolic for e in found.equilibria):
            return True
        unstable = [e.unstable for e in found.equilibria]
        return test(len(unstable), unstable.count(0), unstable.count(m.n))

    return predicate


def x1(m, start, time):
    return float(flow(m, start, time, digits=8, timeout=1).enclosures[0])


def minimal_or(predicate):
    return lambda m: minimal(m).status != "refuted" or predicate(m)


ALL = "count(equilibria(m))"
STABLE = "count(stable(equilibria(m)))"
SOURCES = "count(source(equilibria(m)))"

CONJECTURES = [
    Conjecture(1, 1, f"{STABLE} <= 2", counted(lambda e, s, u: s <= 2)),
    Conjecture(1, 2, f"{ALL} <= 5", counted(lambda e, s, u: e <= 5)),
    Conjecture(1, 3, f"{STABLE} <= 3", counted(lambda e, s, u: s <= 3)),
    Conjecture(1, 3, f"{ALL} <= 7", counted(lambda e, s, u: e <= 7)),
    Conjecture(2, 0, f"{ALL} <= 5", counted(lambda e, s, u: e <= 5)),
    Conjecture(2, 0, f"{STABLE} <= 3", counted(lambda e, s, u: s <= 3)),
    Conjecture(2, 0, f"{ALL} != 7", counted(lambda e, s, u: e != 7)),
    Conjecture(2, 0, f"{STABLE} >= 1 or {ALL} == 1", counted(lambda e, s, u: s >= 1 or e == 1)),
    Conjecture(2, 1, f"{ALL} <= 9", counted(lambda e, s, u: e <= 9)),
    Conjecture(2, 1, f"{STABLE} <= 4", counted(lambda e, s, u: s <= 4)),
    Conjecture(2, 1, f"{SOURCES} <= 1", counted(lambda e, s, u: u <= 1)),
    Conjecture(2, 2, f"{ALL} <= 11", counted(lambda e, s, u: e <= 11)),
    Conjecture(3, 0, f"{ALL} <= 15", counted(lambda e, s, u: e <= 15)),
    Conjecture(3, 0, f"{STABLE} <= 6", counted(lambda e, s, u: s <= 6)),
    Conjecture(1, 2, f"minimal(m) or {ALL} <= 3", minimal_or(counted(lambda e, s, u: e <= 3))),
    Conjecture(2, 1, f"minimal(m) or {STABLE} <= 3", minimal_or(counted(lambda e, s, u: s <= 3))),
    Conjecture(1, 1, "flow(m, [0], 1)[1] < 15", lambda m: x1(m, [0], 1) < 15),
    Conjecture(
        1,
        1,
        "flow(m, [1/10], 1)[1] - flow(m, [0], 1)[1] < 5",
        lambda m: x1(m, [Fraction(1, 10)], 1) - x1(m, [0], 1) < 5,
    ),
    Conjecture(
        1,
        1,
        "flow(m, [0], 1)[1] < 3.14 or flow(m, [0], 1)[1] > 3.15",
        lambda m: not 3.14 <= x1(m, [0], 1) <= 3.15,
    ),
    Conjecture(
        2,
        0,
        "flow(m, [0, 0], 1)[1] < 2 or flow(m, [0, 0], 2)[1] > -2",
        lambda m: x1(m, [0, 0], 1) < 2 or x1(m, [0, 0], 2) > -2,
    ),
]
