"""Every public call gives in threads what it gives alone, and changes no shared setting."""

import operator
import pickle
import random
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial

import gmpy2
import matplotlib
import mpmath
import numpy as np
import pytest
import z3
from flint import ctx
from hypothesis.internal.conjecture.providers import HypothesisProvider
from oracles.command import EXAMPLES
from threadpoolctl import threadpool_info

import ands_symbolic as ands
from ands_symbolic.dynamics.equilibria.question import _EquilibriaTask
from ands_symbolic.exact.balls import precision
from ands_symbolic.exact.real import parameter
from ands_symbolic.logic.kernel import Kernel
from ands_symbolic.proofs.registry import thesis
from ands_symbolic.runtime import turn, workers
from ands_symbolic.runtime.budget import Budget, spend
from ands_symbolic.runtime.errors import OutOfTime
from ands_symbolic.search.strategies import representations

MU = ands.Representation([[0, 0, "sqrt(2)", 1]], [[1, 2], ["1.01", 2]])
FREE = ands.Representation([[0, 0, "w"]], [["b", "w^2 + b^2 - 3"]])
RING = ands.load(EXAMPLES / "example12.json")
PAIR = ands.load(EXAMPLES / "example1.json")
BOUND = {"box": "-1:1", "error": "1e-2"}
TIMES = np.linspace(0, 3, 30)
PATIENCE = 600
"""Seconds after which a test takes a wait for a deadlock."""


def drawn(figure):
    return figure._repr_png_()


CALLS = {
    "affine_maps": lambda: ands.affine_maps(PAIR, 2),
    "approximate": lambda: ands.approximate("x' = -x^3", time=1, **BOUND).certificate(),
    "canonical": lambda: ands.canonical(MU).vector_field(),
    "check": lambda: ands.check(ands.nds(PAIR).certificate()),
    "compress": lambda: ands.compress(MU, **BOUND).certificate(),
    "counterexample": lambda: ands.counterexample("condition-d", seed=1),
    "crossing": lambda: ands.crossing(PAIR, "1/10,-1/20", digits=30),
    "cycle": lambda: ands.cycle(RING, "0.1,0.2,0", digits=4),
    "decide": lambda: ands.decide("count(equilibria(mu)) == 1", {"mu": RING}).to_json(),
    "disguise": lambda: ands.disguise(MU, seed=1),
    "equilibria": lambda: ands.equilibria(RING, digits=40).to_json(),
    "equivalent": lambda: ands.equivalent(FREE, ands.Representation([[0, 1]])),
    "falsify": lambda: ands.falsify(ands.minimal, representations(n=1)),
    "figure": lambda: len(ands.figure(1).axes),
    "flow": lambda: ands.flow(RING, "1,2,3", 5, digits=60, jacobian=True),
    "from_ctrnn": lambda: ands.from_ctrnn([["sqrt(2)"]], layout="out_in"),
    "identify": lambda: ands.identify(RING, ["1,-1,1"], suggest=True),
    "independent": lambda: ands.independent(["sqrt(2)*x", "-x*sqrt(2)"], variables=["x"]),
    "learn": lambda: ands.learn([(TIMES, 3 + c * np.exp(-TIMES / 2)) for c in (-5, 1)]).model,
    "load": lambda: ands.load(EXAMPLES / "example3.ands").latex(),
    "loads": lambda: ands.loads("x' = -x + tanh(tanh(201) - tanh(200)) * tanh(x)").Wv,
    "member": lambda: ands.member(PAIR),
    "minimal": lambda: ands.minimal(FREE),
    "minimal_models": lambda: list(ands.minimal_models(MU)),
    "nds": lambda: ands.nds(PAIR).to_json(),
    "orbit": lambda: ands.orbit(MU),
    "plot": lambda: drawn(ands.plot(MU)),
    "bifurcations": lambda: ands.bifurcations(ands.Representation([["u", 2]]), "u=0:1").to_json(),
    "converges": lambda: ands.converges(MU, "1:2").certificate(),
    "reach": lambda: ands.reach(MU, "0.1:1", 1, avoid="x1 > 5").certificate(),
    "reduce": lambda: ands.reduce(MU),
    "symmetries": lambda: ands.symmetries(RING).certificate(),
    "to_numpy": lambda: ands.to_numpy(MU).weights,
    "verify": lambda: ands.verify("prop-4.4", "example-7").to_json(),
    "within": lambda: ands.within(MU, ands.Representation([[0, 1]]), **BOUND),
}
MADE_OF_THOSE = {
    "bifurcation_diagram",
    "from_low_rank",
    "load_inputs",
    "from_mlp",
    "from_torch",
    "report",
    "save",
    "save_figure",
}


def settings():
    return (
        (ctx.prec, ctx.cap, mpmath.mp.prec, repr(gmpy2.get_context().precision)),
        [library["num_threads"] for library in threadpool_info()],
        (list(warnings.filters), sys.get_int_max_str_digits(), np.geterr(), random.getstate()),
        (vars(HypothesisProvider).get("_maybe_draw_constant"), z3.z3._main_ctx),
        {key: repr(value) for key, value in dict.items(matplotlib.rcParams)},
    )


@pytest.fixture
def restless(monkeypatch):
    """Threads change places as often as they can."""
    monkeypatch.setattr(turn, "_TURN_SECONDS", 1e-4)
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def test_no_public_function_is_left_out():
    functions = {name for name in ands.__all__ if name.islower()}
    assert functions == CALLS.keys() | MADE_OF_THOSE


@pytest.mark.counted_time(0)
def test_calls_in_threads_answer_as_they_do_alone(restless):
    alone = {name: repr(call()) for name, call in CALLS.items()}
    before, names = settings(), [*CALLS, *CALLS]
    random.Random(0).shuffle(names)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda name: repr(CALLS[name]()), names, timeout=PATIENCE))
    assert [name for name, x in zip(names, answers, strict=True) if x != alone[name]] == []
    assert settings() == before


@pytest.mark.counted_time(0)
def test_one_flow_serves_many_threads(restless):
    mu = ands.loads("x' = tanh(1000y)\ny' = -tanh(1000x)")
    times = [Fraction(k, 8) for k in range(-24, 25)]
    shared, point = ands.flow(mu, "1:1+1e-12,0", 0), ands.flow(mu, "1,0", 0, digits=20)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(shared.at, times, timeout=PATIENCE))
    for time, box in zip(times, found, strict=True):
        assert all(map(ands.Enclosure.overlaps, box.enclosures, point.at(time).enclosures))
        assert box.coarse or all(x.rad < 1e-6 for x in box.enclosures)
    assert pickle.loads(pickle.dumps(shared)).at(1).enclosures[0].overlaps(found[32].enclosures[0])


def test_threads_that_read_one_new_number_get_one_atom(restless):
    def read(_):
        return [parameter(f"new{k}") for k in range(3000)]

    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(read, range(8))
    assert all(other == first for other in others)


def test_threads_may_share_a_kernel_and_a_tutor(restless, tmp_path):
    kernel = Kernel(thesis())
    shared, alone = (ands.Tutor("prop-4.4", progress_file=tmp_path / name) for name in "ab")
    with ThreadPoolExecutor(4) as pool:
        assert all(checked.holds for checked in pool.map(kernel.check, ["cor-3.4"] * 4))
        list(pool.map(shared.do, ["next"] * 8))
    for _ in range(8):
        alone.do("next")
    assert repr(shared.screen) == repr(alone.screen)


@pytest.mark.counted_time(0)
def test_calls_may_run_on_the_executor_that_they_are_given():
    def call(_):
        return ands.approximate("x' = -x^3", time=1, **BOUND, executor=pool, timeout=None).bound

    with ThreadPoolExecutor(2) as pool:
        bounds = list(pool.map(call, range(2), timeout=PATIENCE))
    assert bounds == [ands.approximate("x' = -x^3", time=1, **BOUND).bound] * 2


def test_callbacks_see_the_callers_settings_and_may_wait_for_other_calls():
    seen = set()

    def callback(_):
        seen.add((ctx.prec, pool.submit(ands.equilibria, MU).result(PATIENCE).status))
        return True

    with ThreadPoolExecutor(1) as pool:
        ands.flow(MU, [1], 1, digits=40, progress=callback)
        ands.falsify(callback, representations(), tries=2)
    assert seen == {(ctx.prec, "proved")}


def test_a_long_call_lets_a_short_one_pass():
    started, finished = threading.Event(), threading.Event()

    def long():
        with Budget(PATIENCE).enforced(), precision(7):
            started.set()
            while not finished.is_set():
                spend()
                assert ctx.prec == 7

    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(long)
        started.wait()
        status = ands.equilibria(MU).status
        finished.set()
        assert (status, work.result()) == ("proved", None)


def test_waiting_for_a_thread_that_never_spends_ends_with_the_limit():
    started, finished = threading.Event(), threading.Event()

    def stubborn():
        with precision(7):
            started.set()
            finished.wait(PATIENCE)

    before = ctx.prec
    with ThreadPoolExecutor(1) as pool:
        try:
            with pytest.raises(OutOfTime), Budget(0.2).enforced(), precision(99):
                pool.submit(stubborn)
                while True:
                    spend()
            started.wait()
            answers = [ands.equilibria(RING, timeout=0.05), ands.nds(PAIR, timeout=0.05)]
        finally:
            finished.set()
    assert all(x.status == "unknown" and "another thread" in x.reason for x in answers)
    assert ctx.prec == before and ands.equilibria(MU).status == "proved"


def test_a_thread_that_gave_up_waiting_gets_its_settings_back():
    started, finished = threading.Event(), threading.Event()

    def stubborn():
        with precision(7):
            started.set()
            finished.wait(PATIENCE)

    with ThreadPoolExecutor(1) as pool, precision(99):
        with pytest.raises(OutOfTime), Budget(0.05).enforced(), turn.aside():
            pool.submit(stubborn)
            started.wait(PATIENCE)
        finished.set()
        spend()
        assert ctx.prec == 99


def test_stopping_workers_lets_a_callback_finish_its_own_call(monkeypatch):
    monkeypatch.setenv("ANDS_WORKERS", "2")
    monkeypatch.setattr(workers, "WORTH_SECONDS", 0)
    called, leaving, statuses = threading.Event(), threading.Event(), []

    def progress(_):
        called.set()
        leaving.wait(PATIENCE)
        statuses.append(ands.equilibria(MU).status)

    with Budget(None, progress).enforced(), workers.Workers() as pool:
        # The first task reports nothing, and the second reports to the callback.
        tasks = [
            int,
            partial(_EquilibriaTask(MU, None, np.empty((0, MU.n)), lists=True, excludes=True), 5),
        ]
        next(results := pool.map(operator.call, tasks))
        assert called.wait(PATIENCE)
        leaving.set()
    results.close()
    assert set(statuses) == {"proved"}


def test_a_block_that_was_never_left_is_cleared_by_the_one_around_it():
    before = ctx.prec
    with Budget(None).enforced():
        precision(7).__enter__()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(ands.equilibria, MU).result(PATIENCE).status == "proved"
    assert ctx.prec == before


def test_no_module_takes_the_turn_as_it_is_imported():
    script = """
import importlib, pkgutil, ands_symbolic, ands_symbolic.proofs as proofs
from ands_symbolic.runtime import turn, workers
turn._resume = None
for package in (ands_symbolic, proofs):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        if "__main__" not in module.name and "onnx" not in module.name:
            importlib.import_module(module.name)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
