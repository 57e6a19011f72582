"""Every command that takes a model, through Python and the command line, on many kinds of model.

Run ``python benchmarks/survey.py [python] [commands] [others] [KIND...]``. A cell is the seconds of
one run; ``?`` marks an unknown answer, and ``-`` a question that does not apply to that kind.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np
from gmpy2 import mpq
from timing import best, table

import ands_symbolic as ands

LIMIT = 10
"""The timeout, in seconds, of the questions that may not finish."""
ANDS = str(Path(sys.executable).with_name("ands"))
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def rational(rng):
    return Fraction(rng.randint(-999, 999), rng.choice((997, 1000, 1024)))


def algebraic(rng):
    return f"({rational(rng)})*sqrt({rng.choice((2, 3, 5))})"


def symbolic(rng):
    return f"{rational(rng)} + {rng.choice('abc')}" if rng.random() < 0.001 else rational(rng)


def long_digits(rng):
    return Fraction(rng.randrange(-(10**1000), 10**1000), 10**1000)


KINDS = {  # n, r, an entry, the file's ending
    "small": (2, 4, rational, "json"),
    "r=1e3": (2, 1_000, rational, "json"),
    "r=1e4": (2, 10_000, rational, "json"),
    "r=1e5": (2, 100_000, rational, "json"),
    "n=20": (20, 200, rational, "json"),
    "n=200": (200, 200, rational, "json"),
    "logistic": (2, 1_000, rational, "json"),
    "algebraic": (2, 1_000, algebraic, "json"),
    "symbolic": (2, 1_000, symbolic, "json"),
    "float64": (2, 1_000, lambda rng: rng.uniform(-1, 1), "npz"),
    "digits": (2, 1_000, long_digits, "json"),
    "equations": (2, 10_000, rational, "ands"),
}


class Input:
    """A random model of one kind, a disguise of it and a near miss, in memory and in files."""

    def __init__(self, kind, folder):
        n, r, entry, ending = KINDS[kind]
        rng, as_given = random.Random(kind), np.array if kind == "float64" else list
        self.Wv = as_given([[entry(rng) for _ in range(1 + n + r)] for _ in range(n)])
        self.A = as_given([[entry(rng) for _ in range(1 + n)] for _ in range(r)])
        self.options = {"activation": "logistic" if kind == "logistic" else "tanh"}
        self.mu = self.build()
        self.same = ands.disguise(self.mu)
        moved = tuple(x + mpq(1, 2**60) for x in self.mu.w[-1])
        self.near = self.mu.replace(w=(*self.mu.w[:-1], moved))
        self.point = ",".join(f"1/{j + 2}" for j in range(n))
        self.files = {name: f"{folder}/{kind}-{name}.{ending}" for name in ("mu", "same", "near")}
        for name, path in self.files.items():
            ands.save(getattr(self, name), path)
        self.certificate = ands.equivalent(self.mu, self.same).certificate()
        self.files |= {"certificate": f"{folder}/{kind}.cert", "out": f"{folder}/out.{ending}"}
        Path(self.files["certificate"]).write_text(json.dumps(self.certificate))

    def build(self):
        return ands.Representation(self.Wv, self.A, **self.options)


def always(m):
    return True


def numbers(m):
    return not m.mu.parameters


def moderate(m):
    return numbers(m) and m.mu.r <= 1000


def planar(m):
    return moderate(m) and m.mu.n == 2


QUESTIONS = {  # when it applies, the call, the command
    "Representation": (always, Input.build, None),
    "load / show": (always, lambda m: ands.load(m.files["mu"]), "show {mu}"),
    "save": (always, lambda m: ands.save(m.mu, m.files["out"]), "show {mu} -o {out}"),
    "equiv, proved": (always, lambda m: ands.equivalent(m.mu, m.same), "equiv {mu} {same}"),
    "equiv, refuted": (always, lambda m: ands.equivalent(m.near, m.same), "equiv {near} {same}"),
    "check": (always, lambda m: ands.check(m.certificate), "check {certificate}"),
    "minimal": (always, lambda m: ands.minimal(m.mu, timeout=LIMIT), "minimal {mu} --timeout"),
    "reduce": (always, lambda m: ands.reduce(m.same, timeout=LIMIT), "reduce {same} --timeout"),
    "canonical, hashed": (numbers, lambda m: hash(ands.canonical(m.same)), None),
    "orbit": (numbers, lambda m: ands.minimal_models(m.same).size, "orbit {same}"),
    "independent": (always, lambda m: ands.independent(m.mu.a, timeout=LIMIT), None),
    "member --visible": (
        lambda m: m.mu.r <= 200,  # W has (n + r)² entries
        lambda m: ands.affine_maps(m.mu, m.mu.n),
        "member {mu} --visible {n}",
    ),
    "disguise": (always, lambda m: ands.disguise(m.mu), "disguise {mu} -o {out}"),
    "to_numpy": (numbers, lambda m: ands.to_numpy(m.mu), None),
    "flow, to t = 1/100": (
        numbers,
        lambda m: ands.flow(m.mu, m.point, "1/100", timeout=LIMIT),
        "flow {mu} --from {point} --to 1/100 --timeout",
    ),
    "equilibria, in [-1, 1]²": (
        planar,
        lambda m: ands.equilibria(m.mu, "-1:1", timeout=LIMIT),
        "equilibria {mu} --box -1:1 --timeout",
    ),
    "nds": (moderate, lambda m: ands.nds(m.mu, timeout=LIMIT), "nds {mu} --timeout"),
    "identify": (
        moderate,
        lambda m: ands.identify(m.mu, [m.point], timeout=LIMIT),
        "identify {mu} --from {point} --timeout",
    ),
    "equiv --box": (
        numbers,
        lambda m: ands.within(m.near, m.same, box="-1:1", error="1e-9", timeout=LIMIT),
        "equiv {near} {same} --box -1:1 --error 1e-9 --timeout",
    ),
    "compress, to 1/10": (
        planar,
        lambda m: ands.compress(m.mu, box="-1:1", error="1/10", timeout=LIMIT),
        "compress {mu} --box -1:1 --error 1/10 --timeout",
    ),
    "plot": (
        planar,
        lambda m: ands.save_figure(ands.plot(m.mu, box="-1:1", timeout=LIMIT), "plot.png"),
        "plot {mu} --box -1:1 -o plot.png --timeout",
    ),
}


def in_python(call, m):
    unknown = []

    def work():
        try:
            unknown.append(getattr(call(m), "status", "") == "unknown")
        except ands.Undecided:
            unknown.append(True)

    return f"{best(work, 1):.2g}" + "?" * unknown[0]


def as_command(words):
    done = []
    run = {"capture_output": True, "text": True, "input": ""}
    seconds = best(lambda: done.append(subprocess.run([ANDS, *words], **run)), 1)
    if done[0].returncode not in (0, 1, 3):
        raise SystemExit(f"ands {' '.join(words)}: {done[0].stderr}")
    return f"{seconds:.2g}" + "?" * (done[0].returncode == 3)


def on_command_line(template, m):
    line = template.replace("--timeout", f"--timeout {LIMIT}")
    return as_command(line.format(point=m.point, n=m.mu.n, **m.files).split())


def survey(title, kinds, column, time):
    asked = {name: question for name, question in QUESTIONS.items() if question[column]}
    cells = {}
    for kind in ["small", *kinds]:  # the first pass pays for the imports
        m = Input(kind, ".")
        cells[kind] = [time(q[column], m) if q[0](m) else "-" for q in asked.values()]
    table([title, *kinds], zip(asked, *(cells[kind] for kind in kinds), strict=True))


OTHERS = [
    "--help",
    "verify",
    "verify prop-4.4",
    "tutor prop-4.4",
    "report -o thesis.html",
    "figure 8 -o figure.png",
    "counterexample",
    "independent x 2x+1 x-y",
    "member {}/arch.json",
    "cycle {}/beer_oscillator.ands --from 3,2",
    "crossing {}/example1.json --from 1/10,-1/20",
    "learn {}/trajectories.csv",
]


def others():
    def row(line):
        return [f"`ands {line.format('examples')}`", as_command(line.format(EXAMPLES).split())]

    table(["command", "seconds"], map(row, OTHERS))


if __name__ == "__main__":
    chosen = [word for word in sys.argv[1:] if word in KINDS] or list(KINDS)
    sections = [word for word in sys.argv[1:] if word not in KINDS]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["ANDS_PROGRESS"] = "progress.json"
        for section in sections or ["python", "commands", "others"]:
            {
                "python": lambda: survey("Python", chosen, 1, in_python),
                "commands": lambda: survey("command", chosen, 2, on_command_line),
                "others": others,
            }[section]()
