"""Finding a model's symmetries, and checking them; and SymPy's count from our generators."""

import random
from math import factorial

from timing import best, table

from ands_symbolic import Representation, check, disguise, symmetries

RANDOM = random.Random(0)


def network(n, weight):
    return Representation([[0, *(weight(i, j) for j in range(n))] for i in range(n)])


def decimal(*_):
    return f"{RANDOM.randint(-999, 999)}/1000"


def wide(n, r):
    rows = [[0, *map(decimal, range(n))] for _ in range(r)]
    return Representation([[0, *map(decimal, range(n + r))] for _ in range(n)], rows)


def uncoupled(n):
    return network(n, lambda i, j: 2 * (i == j))


MODELS = {
    "20 uncoupled bistable units": (uncoupled(20), 2**20 * factorial(20)),
    "the same, disguised": (disguise(uncoupled(20), up_to="coordinates"), 2**20 * factorial(20)),
    "a ring of 50": (network(50, lambda i, j: int((i - j) % 50 == 1)), 100),
    "dense, n = 200, no biases": (network(200, decimal), 2),
    "n = 4, r = 10,000, no biases": (wide(4, 10_000), 2),
}


def row(name, mu, order):
    found = symmetries(mu)
    certificate = found.certificate()
    if found.order != order or check(certificate).status != "proved":
        raise SystemExit(f"{name}: {found.reason}")
    calls = (lambda: symmetries(mu), lambda: check(certificate), lambda: found.group.order())
    return [name, f"{order:.3g}", *(f"{best(call, repeat=1):.2f}" for call in calls)]


if __name__ == "__main__":
    import sympy.combinatorics  # noqa: F401 (so that no row pays for the import)

    heads = ["model", "order", "symmetries (s)", "check (s)", "SymPy's order() (s)"]
    table(heads, [row(name, *case) for name, case in MODELS.items()])
