"""The survey's inputs: random models of many kinds, and files that are made from them."""

import json
import random
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from gmpy2 import mpq

import ands_symbolic as ands


def rational(rng):
    return Fraction(rng.randint(-999, 999), rng.choice((997, 1000, 1024)))


def algebraic(rng):
    return f"({rational(rng)})*sqrt({rng.choice((2, 3, 5))})"


def symbolic(rng):
    return f"{rational(rng)} + {rng.choice('abc')}" if rng.random() < 0.001 else rational(rng)


def long_digits(rng):
    return Fraction(rng.randrange(-(10**1000), 10**1000), 10**1000)


def dense(n, r, rng, entry=rational, given=list, **options):
    Wv = given([[entry(rng) for _ in range(1 + n + r)] for _ in range(n)])
    A = given([[entry(rng) for _ in range(1 + n)] for _ in range(r)])
    return partial(ands.Representation, Wv, A, **options)


def ring(n, side, rng):
    """Equations in which each state x sees its neighbours y and z, with three random weights."""

    def line(i):
        names = {name: f"x{(i + k) % n}" for k, name in enumerate("xyz")}
        weights = [f"({rational(rng)})" for _ in range(3)]
        return f"x{i}' = " + side.format(*weights, **names, rate=10 ** (6 * (i % 2)))

    return partial(ands.loads, "\n".join(map(line, range(n))))


SPARSE = "-{x} + {0}*tanh({y}) + {1}*tanh({x} - {z} + {2})"
SMOOTH = "-{x} + {0}*sin({y})*{z} + {1}*exp(-{y}^2) + {2}"
STIFF = "{rate}*(-{x} + {0}*tanh({y}) + {1}/2*tanh({x}) + {2})"
DRIVEN = "-{x} + 3*tanh({x}) + {0}*tanh({y}) + {1}*tanh({z}) + {2} + u"

KINDS = {  # what builds the model, and the ending of its files
    "small": (partial(dense, 2, 4), "json"),
    "r=1e2": (partial(dense, 2, 100), "json"),
    "r=1e3": (partial(dense, 2, 1_000), "json"),
    "r=1e4": (partial(dense, 2, 10_000), "json"),
    "r=1e5": (partial(dense, 2, 100_000), "json"),
    "n=6": (partial(dense, 6, 6), "json"),
    "n=20": (partial(dense, 20, 200), "json"),
    "n=200": (partial(dense, 200, 200), "json"),
    "logistic": (partial(dense, 2, 1_000, activation="logistic"), "json"),
    "algebraic": (partial(dense, 2, 1_000, entry=algebraic), "json"),
    "symbolic": (partial(dense, 2, 1_000, entry=symbolic), "json"),
    "float64": (partial(dense, 2, 1_000, entry=lambda r: r.uniform(-1, 1), given=np.array), "npz"),
    "digits": (partial(dense, 2, 1_000, entry=long_digits), "json"),
    "equations": (partial(dense, 2, 10_000), "ands"),
    "sparse-200": (partial(ring, 200, SPARSE), "ands"),
    "sparse-2000": (partial(ring, 2_000, SPARSE), "ands"),
    "smooth-2": (partial(ring, 2, SMOOTH), "ands"),
    "smooth-30": (partial(ring, 30, SMOOTH), "ands"),
    "stiff-2": (partial(ring, 2, STIFF), "ands"),
    "stiff-10": (partial(ring, 10, STIFF), "ands"),
    "driven-2": (partial(ring, 2, DRIVEN), "ands"),
    "driven-3": (partial(ring, 3, DRIVEN), "ands"),
}


class Input:
    """A random model of one kind. What only some questions need is made when they ask for it."""

    def __init__(self, kind):
        make, self.ending = KINDS[kind]
        self.kind, self.build = kind, make(random.Random(kind))
        self.mu = self.build()
        self.n = self.mu.n
        self.out = f"out.{self.ending}"
        self.point = ",".join(f"1/{j + 2}" for j in range(self.n))
        self.box = ",".join(f"{1 / (j + 2):.3f}:{1 / (j + 2) + 0.002:.3f}" for j in range(self.n))
        self.starts = [",".join([f"{k}/64"] * self.n) for k in range(64)]

    @cached_property
    def same(self):
        return ands.disguise(self.mu)

    @cached_property
    def near(self):
        moved = tuple(x + mpq(1, 2**60) for x in self.mu.w[-1])
        return self.mu.replace(w=(*self.mu.w[:-1], moved))

    @cached_property
    def moved(self):
        return ands.disguise(self.mu, up_to="coordinates")

    @cached_property
    def certificate(self):
        return ands.equivalent(self.mu, self.same).certificate()

    @cached_property
    def data(self):
        """A table of 8 trajectories, with a random input u added to each rate, by Euler's steps."""
        field, rng, step = ands.to_numpy(self.mu), np.random.default_rng(0), 0.001
        lines = ["trajectory,t,u," + ",".join(f"x{j}" for j in range(self.n))]
        for run in range(8):
            x, u = rng.uniform(-2, 2, self.n), rng.uniform(-1, 1)
            for k in range(3_000):
                if k % 100 == 0:
                    lines.append(",".join(map(str, [run, round(k * step, 1), u, *x])))
                x = x + step * (field(0, x) + u)
        path = Path(f"{self.kind}.csv")
        path.write_text("\n".join(lines))
        return str(path)

    def __getitem__(self, name):
        """What stands for ``{name}`` in a command: for a model or a certificate, its file."""
        value = getattr(self, name)
        if name == "starts":
            return " ".join(f"--from {start}" for start in value)
        if isinstance(value, str | int):
            return value
        path = Path(f"{self.kind}-{name}.{'cert' if name == 'certificate' else self.ending}")
        if name == "certificate":
            path.write_text(json.dumps(value))
        elif not path.exists():
            ands.save(value, path)
        return str(path)
