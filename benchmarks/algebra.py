"""Equivalence, reduction and certificates beside their peers.

Run ``python benchmarks/algebra.py [sympy] [long] [start] [parameters] [surds] [sparse]``.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import tracemalloc
from fractions import Fraction
from pathlib import Path

from timing import best, table

from ands_symbolic import (
    Representation,
    canonical,
    check,
    disguise,
    equivalent,
    load,
    loads,
    minimal,
    reduce,
    save,
)


def pair(n, r, seed=0):
    """A random model, and the same with its units shuffled, flipped, and a fifth of them split."""
    rng = random.Random(seed)

    def numbers(count):
        return [Fraction(rng.randint(-9999, 9999), rng.randint(1, 999)) for _ in range(count)]

    def matrices(units):
        Wv = [[*row, *(w[i] for w, _ in units)] for i, row in enumerate(visible)]
        return Wv, [a for _, a in units]

    visible = [numbers(n + 1) for _ in range(n)]
    units = [(numbers(n), numbers(n + 1)) for _ in range(r)]
    other = units[r // 5 :]
    for w, a in units[: r // 5]:
        part = numbers(n)
        other += [(part, a), ([x - y for x, y in zip(w, part, strict=True)], a)]
    rng.shuffle(other)
    other = [
        ([s * x for x in w], [s * x for x in a]) for w, a in other for s in [rng.choice((1, -1))]
    ]
    return matrices(units), matrices(other)


def ours(first, second, expected="proved"):
    verdict = equivalent(Representation(*first), Representation(*second))
    if verdict.status != expected:
        raise SystemExit(f"expected {expected}, got {verdict}")
    return verdict


def by_sympy(first, second):
    import sympy

    def field(Wv, A):
        x = sympy.symbols(f"x:{len(Wv)}")
        arguments = [*x, *(a[0] + sympy.Add(*map(sympy.Mul, a[1:], x)) for a in A)]
        units = [1, *map(sympy.tanh, arguments)]
        return [sympy.Add(*map(sympy.Mul, row, units)) for row in Wv]

    sympy.core.cache.clear_cache()
    if any(f - g != 0 for f, g in zip(field(*first), field(*second), strict=True)):
        raise SystemExit("SymPy did not see that the fields are equal")


def by_dictionary(first, second):
    """The least that any method does: orient each row, and add up the columns that share one."""

    def table_of(Wv, A):
        sums = {}
        for a, w in zip(A, list(zip(*Wv, strict=True))[len(Wv) + 1 :], strict=True):
            if next(filter(None, a)) < 0:
                a, w = [-x for x in a], tuple(-x for x in w)
            cell = sums.setdefault(tuple(a), [])
            cell[:] = [x + y for x, y in zip(cell, w, strict=True)] if cell else w
        return sums

    if table_of(*first) != table_of(*second):
        raise SystemExit("the dictionaries differ")


def against_sympy():
    models = pair(4, 1000)
    we, peer = best(lambda: ours(*models), 9), best(lambda: by_sympy(*models), 1)
    table(
        ["n = 4, r = 1,000", "ours (s)", "SymPy (s)", "ratio"],
        [["prove", we, peer, peer / we]],
    )


def long_models():
    small = pair(8, 10_000)
    short = best(lambda: ours(*small))
    first, second = pair(8, 100_000)
    proving = best(lambda: ours(first, second), 1)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    moved = (
        [[*second[0][0][:-1], second[0][0][-1] + Fraction(1, 10**30)], *second[0][1:]],
        second[1],
    )
    certificate = json.dumps(ours(first, second).certificate())
    refutation = json.dumps(ours(first, moved, "refuted").certificate())

    def checked(text):
        if check(json.loads(text)).status != "proved":
            raise SystemExit("the certificate was rejected")

    times = {
        "prove": lambda: proving,
        "prove, at r = 10,000": lambda: short,
        "a bare dictionary pass": lambda: best(lambda: by_dictionary(first, second), 1),
        "refute": lambda: best(lambda: ours(first, moved, "refuted"), 1),
        "reduce": lambda: best(lambda: reduce(Representation(*second)), 1),
        "check the proof, from its JSON text": lambda: best(lambda: checked(certificate), 1),
        "check the refutation": lambda: best(lambda: checked(refutation), 1),
    }
    table(["n = 8, r = 100,000", "seconds"], ([name, time()] for name, time in times.items()))
    print(f"\nPeak memory after proving, the lists of Fractions included: {memory:.2f} GB")


def start_up():
    def timed(*command):
        return best(lambda: subprocess.run(command, check=True, capture_output=True))

    ands = str(Path(sys.executable).with_name("ands"))
    we = timed(ands, "equiv", "examples/example3.ands", "examples/example3_tilde.json")
    peer = timed(sys.executable, "-c", "import sympy")
    table(
        ["", "ands equiv (s)", "import sympy (s)", "ratio"], [["small files", we, peer, peer / we]]
    )


def parameters():
    def symbolic(p):
        Wv = [[f"{p}{j}" for j in range(4)]]
        return Representation(Wv, [[f"{p}{k}_{j}" for j in range(2)] for k in (1, 2)])

    def long(weight, slope, bias):
        units = [f"{k % 7 + 1}*tanh({k % 10 + 2}x + {k // 10})" for k in range(97)]
        units += [f"{weight}*tanh(x/2)", f"tanh({slope}*x + 3)", f"tanh(3x + {bias})"]
        return loads("x' = -x + " + " + ".join(units))

    def gain(a):
        return loads("x' = -x + " + " + ".join(f"tanh({a}*(x + {k}))" for k in range(1, 101)))

    free = long("w", "a", "b")
    questions = {
        "equiv, two fully symbolic models, n = 1, r = 2": lambda: equivalent(
            symbolic("p"), symbolic("q")
        ),
        "equiv, 3 parameters, r = 100": lambda: equivalent(free, long(2, 20, 30)),
        "equiv, a gain in every unit, r = 100": lambda: equivalent(gain("a"), gain(2)),
        "minimal, 3 parameters, r = 100": lambda: minimal(free),
        "reduce, 3 parameters, r = 100": lambda: reduce(free),
    }

    def row(name, ask):
        answers = []
        seconds = best(lambda: answers.append(ask()), 1)
        return [
            name,
            seconds,
            answers[0].status,
            len(getattr(answers[0], "holds_when", answers[0]).cases),
        ]

    table(["with parameters", "seconds", "verdict", "cases"], (row(*q) for q in questions.items()))


def tasks(mu, nu, folder):
    """What is done with a model and an equivalent one, by name."""
    json_file, equations = f"{folder}/model.json", f"{folder}/model.ands"
    save(mu, equations)
    certificate = equivalent(mu, nu).certificate()
    return {
        "save JSON": lambda: save(mu, json_file),
        "load JSON": lambda: load(json_file),
        "load equations": lambda: load(equations),
        "equiv": lambda: equivalent(mu, nu),
        "minimal": lambda: minimal(mu),
        "canonical": lambda: canonical(nu),
        "check equiv": lambda: check(certificate),
    }


def surds(n=3, r=1500):
    def column(entry):
        rng = random.Random(0)

        def fraction():
            return Fraction(rng.randint(1, 9999), rng.randint(1, 999))

        def matrix(height, width):
            root = f"sqrt({rng.choice((2, 3, 6, 7))})"
            return [
                [entry.format(fraction(), fraction(), root) for _ in range(width)]
                for _ in range(height)
            ]

        texts = matrix(n, 1 + n + r), matrix(r, 1 + n)
        mu = Representation(*texts)
        values = mu.Wv, mu.A
        with tempfile.TemporaryDirectory() as folder:
            calls = {
                "from strings": lambda: Representation(*texts),
                "from SymPy": lambda: Representation(*values),
            } | tasks(mu, disguise(mu), folder)
            return {name: best(call) for name, call in calls.items()}

    rational, *others = map(column, ("{0}", "{0}*{2}", "{1} - {0}*{2}"))
    table(
        [f"n = {n}, r = {r:,}", "rationals (s)", "q√k (s)", "p - q√k (s)"],
        ([name, t, *(other[name] for other in others)] for name, t in rational.items()),
    )


def sparse(sides=(32, 64, 128)):
    def lattice(side, order):
        def x(i, j):
            return f"x{i % side * side + j % side}"

        lines = [
            f"{x(i, j)}' = -{x(i, j)} + 1/2*tanh({x(i + 1, j)}) - 2*tanh({x(i, j + 1)})"
            f" + tanh({x(i - 1, j)} - {x(i, j - 1)} + 1/3)"
            for i in range(side)
            for j in range(side)
        ]
        return "\n".join(order(lines))

    def column(side):
        nu = loads(lattice(side, reversed))
        tracemalloc.start()
        mu = loads(lattice(side, list))
        memory = {"peak MB in loading": tracemalloc.get_traced_memory()[1] / 1e6}
        tracemalloc.stop()
        with tempfile.TemporaryDirectory() as folder:
            return {name: best(call, 1) for name, call in tasks(mu, nu, folder).items()} | memory

    columns = list(map(column, sides))
    table(
        ["a lattice, seconds", *(f"n = r = {side * side:,}" for side in sides)],
        ([name, *(column[name] for column in columns)] for name in columns[0]),
    )


SECTIONS = {
    "sympy": against_sympy,
    "long": long_models,
    "start": start_up,
    "parameters": parameters,
    "surds": surds,
    "sparse": sparse,
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
