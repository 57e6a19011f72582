"""Every question, through Python and the command line, on random models that nobody tuned to.

A row has the CPU seconds of one call, of the check of its certificate, and of the same command.
Look for a command far slower than its call, a check far slower than its search, and growth that
the job does not need. Words choose the rows whose name holds one of them.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

os.environ |= {"ANDS_WORKERS": "1", "OPENBLAS_NUM_THREADS": "1", "ANDS_PROGRESS": "progress.json"}

from classroom import start
from survey_inputs import KINDS, Input
from timing import table, timed

import ands_symbolic as ands

ANDS = str(Path(sys.executable).with_name("ands"))
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
EXIT_STATUS = {0: "done", 1: "refuted", 3: "unknown"}
UNCERTIFIED = ("Check", "Decision")

SIZES = "small r=1e4 sparse-2000"
WEIGHTS = f"{SIZES} n=200 logistic algebraic symbolic float64 digits equations"
CLAIM = "equivalent(mu, nu) and minimal(mu)"
CONJECTURE = "forall(m in networks(n=1, r=1), count(equilibria(m)) <= 3)"


def drawn(m, **options):
    ands.save_figure(ands.plot(m.mu, box="-2:2", **options), "plot.png")


def exported(ending):
    return (
        "small r=1e3",
        lambda m: ands.check(m.certificate, export=f"proof.{ending}"),
        f"check {{certificate}} --export proof.{ending}",
    )


QUESTIONS = {  # the kinds that it is put to by default, the call, the command
    "build": (WEIGHTS, lambda m: m.build(), None),
    "load": (WEIGHTS, lambda m: ands.load(m["mu"]), "show {mu}"),
    "save": (SIZES, lambda m: ands.save(m.mu, m.out), "show {mu} -o {out}"),
    "equiv, proved": (WEIGHTS, lambda m: ands.equivalent(m.mu, m.same), "equiv {mu} {same}"),
    "equiv, refuted": (SIZES, lambda m: ands.equivalent(m.near, m.same), "equiv {near} {same}"),
    "equiv --up-to": (
        "small r=1e4 n=20 algebraic sparse-200",
        lambda m: ands.equivalent(m.mu, m.moved, up_to="coordinates"),
        "equiv {mu} {moved} --up-to coordinates",
    ),
    "equiv --box": (
        "small r=1e4 sparse-200",
        lambda m: ands.within(m.near, m.same, box="-1:1", error="1e-9"),
        "equiv {near} {same} --box -1:1 --error 1e-9",
    ),
    "equiv --up-to --box": (
        "small r=1e3 n=20",
        lambda m: ands.within(m.near, m.moved, box="-1:1", error="1e-6", up_to="coordinates"),
        "equiv {near} {moved} --box -1:1 --error 1e-6 --up-to coordinates",
    ),
    "symmetries": ("small r=1e4 sparse-200", lambda m: ands.symmetries(m.mu), "symmetries {mu}"),
    "minimal": (SIZES, lambda m: ands.minimal(m.mu), "minimal {mu}"),
    "reduce": (SIZES, lambda m: ands.reduce(m.same), "reduce {same}"),
    "canonical": (SIZES, lambda m: hash(ands.canonical(m.same)), None),
    "orbit": (SIZES, lambda m: ands.minimal_models(m.same).size, "orbit {same}"),
    "independent": ("small r=1e4", lambda m: ands.independent(m.mu.a), None),
    "member": ("small n=20", lambda m: ands.affine_maps(m.mu, m.n), "member {mu} --visible {n}"),
    "disguise": (SIZES, lambda m: ands.disguise(m.mu), "disguise {mu} -o {out}"),
    "to_numpy": ("small r=1e4 sparse-200", lambda m: ands.to_numpy(m.mu), None),
    "check": (SIZES, lambda m: ands.check(m.certificate), "check {certificate}"),
    **{f"export .{ending}": exported(ending) for ending in ("py", "v", "tex")},
    "flow": (
        "small r=1e2 sparse-200 smooth-2 smooth-30 stiff-2 stiff-10",
        lambda m: ands.flow(m.mu, m.point, 1),
        "flow {mu} --from {point} --to 1",
    ),
    "flow, 64 starts": (
        "small smooth-2",
        lambda m: ands.flow(m.mu, starts=m.starts, time=1),
        "flow {mu} {starts} --to 1",
    ),
    "reach": (
        "small r=1e2 smooth-30",
        lambda m: ands.reach(m.mu, m.box, 1, avoid="x1 > 50"),
        "reach {mu} --from {box} --to 1 --avoid 'x1 > 50'",
    ),
    "equilibria": (
        "small r=1e3 n=6 smooth-2",
        lambda m: ands.equilibria(m.mu, "-2:2"),
        "equilibria {mu} --box -2:2",
    ),
    "bifurcations": (
        "driven-2 driven-3",
        lambda m: ands.bifurcations(m.mu, "u=-1:1"),
        "bifurcations {mu} --vary u=-1:1",
    ),
    "converges": (
        "small n=6 smooth-2",
        lambda m: ands.converges(m.mu, m.box),
        "converges {mu} --from {box}",
    ),
    "nds": ("small r=1e3", lambda m: ands.nds(m.mu), "nds {mu}"),
    "identify": (
        "small r=1e3 sparse-200",
        lambda m: ands.identify(m.mu, [m.point]),
        "identify {mu} --from {point}",
    ),
    "compress": (
        "small r=1e3",
        lambda m: ands.compress(m.mu, box="-1:1", error="1/10"),
        "compress {mu} --box -1:1 --error 1/10",
    ),
    "plot": ("small r=1e3", drawn, "plot {mu} --box -2:2 -o plot.png"),
    "plot --basins": (
        "small r=1e2",
        lambda m: drawn(m, basins=True),
        "plot {mu} --box -2:2 --basins -o plot.png",
    ),
    "decide": ("small r=1e4", lambda m: ands.decide(CLAIM, {"mu": m.mu, "nu": m.same}), None),
    "learn --inputs": (
        "small",
        lambda m: ands.learn(m.data, inputs="u", hidden=4),
        "learn {data} --inputs u --hidden 4",
    ),
}

COMMANDS = [  # those that take no random model; {0} is the folder of examples
    "--help",
    "verify",
    "verify prop-4.4",
    "verify {0}/beer.md",
    "report -o thesis.html",
    "report {0}/beer.md -o beer.html",
    "tutor prop-4.4",
    "tutor {0}/lemma.md",
    "classroom",
    "figure 8 -o figure.png",
    "counterexample",
    f"counterexample '{CONJECTURE}'",
    "independent x 2x+1 x-y",
    "member {0}/arch.json",
    "cycle {0}/beer_oscillator.ands --from 3,2",
    "crossing {0}/example1.json --from 1/10,-1/20",
    "approximate {0}/targets/pendulum.ands --box -1:1 --time 1 --error 1e-3",
    "learn {0}/trajectories.csv",
]


def in_python(call, m):
    """The answer, its seconds, and those of checking its certificate."""
    try:
        answer, seconds = timed(call, m)
    except ands.Undecided:
        return "unknown", "-", "-"
    status = getattr(answer, "status", "done")
    if status not in ("proved", "refuted") or type(answer).__name__ in UNCERTIFIED:
        return status, seconds, "-"
    checked, checking = timed(ands.check, json.loads(json.dumps(answer.certificate())))
    if checked.status == "refuted":
        raise SystemExit(f"a certificate was rejected: {checked}")
    return status, seconds, checking if checked.status == "proved" else checked.status


def run(line):
    if line == "classroom":  # until it has printed its links
        server, _ = start("class")
        server.kill()
        server.wait()
        return "done"
    done = subprocess.run([ANDS, *shlex.split(line)], capture_output=True, text=True, input="")
    if done.returncode not in EXIT_STATUS:
        raise SystemExit(f"ands {line}: {done.stderr}")
    return EXIT_STATUS[done.returncode]


def question_rows(names, kinds, commands):
    made = cache(Input)
    for name in names:
        usual, call, template = QUESTIONS[name]
        in_python(call, made(usual.split()[0]))  # pays for the imports
        for kind in kinds or usual.split():
            m, command = made(kind), "-"
            line = (template or "").format_map(m)  # makes what the call needs too, untimed
            cells = in_python(call, m)
            if line and commands:
                status, seconds = timed(run, line)
                command = status if status == "unknown" else seconds
            yield name, kind, *cells, command


def command_rows(lines):
    for line in lines:
        yield f"`ands {line.format('examples')}`", *timed(run, line.format(EXAMPLES))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--kinds", nargs="+", choices=KINDS, help="in place of each row's own")
    parser.add_argument("--only", choices=("python", "examples"))
    options = parser.parse_args()

    def chosen(names):
        return [name for name in names if any(word in name for word in options.words)]

    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if options.only != "examples":
            rows = question_rows(chosen(QUESTIONS), options.kinds, options.only != "python")
            table(["question", "kind", "answer", "call (s)", "check (s)", "command (s)"], rows)
        if options.only != "python" and not options.kinds:
            table(["command", "answer", "seconds"], command_rows(chosen(COMMANDS)))


if __name__ == "__main__":
    main()
