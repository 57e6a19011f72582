"""One budget holds every call, and all that the call calls."""

import multiprocessing
import operator
import os
import pickle
import time
from concurrent.futures import ProcessPoolExecutor

import pytest
from oracles.command import EXAMPLES

import ands_symbolic as ands
from ands_symbolic.exact.reading import scalar
from ands_symbolic.runtime.budget import OVERTIME_SECONDS, Budget, current, spend, step_limit
from ands_symbolic.runtime.errors import BadInput, OutOfTime, TooLarge, Undecided
from ands_symbolic.runtime.workers import interruptible
from ands_symbolic.search.strategies import representations

MU = ands.Representation([[0, 0, 1, 1]], [[1, 2], ["1.01", 2]])
FREE = ands.Representation([[0, 0, "w"]], [["b", 1]])
RING = ands.load(EXAMPLES / "example12.json")
PAIR = ands.load(EXAMPLES / "example1.json")

VERDICTS = {
    "minimal": lambda **limit: ands.minimal(FREE, **limit),
    "equilibria": lambda **limit: ands.equilibria(MU, **limit),
    "cycle": lambda **limit: ands.cycle(RING, "0.1,0.2,0", **limit),
    "crossing": lambda **limit: ands.crossing(PAIR, "1/10,-1/20", **limit),
    "nds": lambda **limit: ands.nds(PAIR, **limit),
    "identify": lambda **limit: ands.identify(RING, ["1,2,3"], suggest=True, **limit),
    "within": lambda **limit: ands.within(MU, FREE.subs({"w": 2, "b": 1}), **BOUND, **limit),
    "compress": lambda **limit: ands.compress(MU, **BOUND, **limit),
    "approximate": lambda **limit: ands.approximate("x' = -x^3", time=1, **BOUND, **limit),
    "counterexample": lambda **limit: ands.counterexample("condition-d", **limit),
    "falsify": lambda **limit: ands.falsify(lambda _: True, representations(), **limit),
}
BOUND = {"box": "-1:1", "error": "1e-2"}
VALUES = {
    "flow": lambda **limit: ands.flow(RING, "1,2,3", 1, **limit),
    "learn": lambda **limit: ands.learn(EXAMPLES / "trajectories.csv", **limit),
    "plot": lambda **limit: ands.plot(RING, **limit),
    "report": lambda **limit: ands.report(**limit),
}


@pytest.mark.parametrize("name", VERDICTS)
def test_a_question_is_unknown_when_its_own_or_its_callers_time_is_up(name):
    answer = VERDICTS[name](timeout=1e-9)
    assert answer.status == "unknown" and "time limit of 1e-09 s" in answer.reason
    # The caller's limit may end the call even while it reads its arguments.
    with pytest.raises(Undecided, match="time limit of 1e-09 s"), Budget(1e-9).enforced():
        raise Undecided(VERDICTS[name](timeout=None).reason)


@pytest.mark.parametrize("name", VALUES)
def test_other_calls_raise(name):
    with pytest.raises(Undecided, match="time limit of 1e-09 s"):
        VALUES[name](timeout=1e-9)
    with pytest.raises(Undecided, match="time limit of 1e-09 s"), Budget(1e-9).enforced():
        VALUES[name](timeout=None)


def test_shares_and_overtime_stay_within_the_limit():
    with Budget(100).enforced() as whole:
        assert 49 < whole.share(1 / 2).remaining() <= 50
        assert whole.share(1 / 2, most=3).remaining() <= 3
        with whole.overtime().enforced():
            assert 100 < Budget(None).overtime().remaining() <= 100 + OVERTIME_SECONDS
    assert current().remaining() == float("inf")


def test_a_share_reports_its_part_of_the_progress():
    seen = []
    Budget(None, seen.append).share(1, progress=(0.5, 1)).share(1, progress=(0, 0.5)).report(1)
    assert seen == [0.75]


def test_a_budget_is_sent_with_its_end_and_without_its_callback():
    budget = Budget(50, lambda _: None).share(1 / 5)
    received = pickle.loads(pickle.dumps(budget))
    assert (received.seconds, received.progress) == (50, None)
    assert received.remaining() == pytest.approx(budget.remaining(), abs=0.5)


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), "5"])
def test_a_timeout_is_a_positive_number(seconds):
    with pytest.raises(BadInput, match="positive number of seconds"):
        Budget(seconds)


def test_time_is_no_fault_of_the_input_and_steps_are_no_time():
    with pytest.raises(OutOfTime), Budget(1e-9).enforced():
        scalar("(a + b + 1)^5")
    with pytest.raises(TooLarge, match="too many"), step_limit(3, "too many"):
        spend(4)


def test_a_predicate_that_the_limit_cuts_short_gives_no_counterexample():
    def slow(_):
        time.sleep(current().remaining())
        return ands.equilibria(MU).status == "proved"

    assert ands.falsify(slow, representations(), timeout=0.2).status == "unknown"


@pytest.mark.counted_time(0.001)
def test_a_witness_is_kept_when_there_is_no_time_to_shrink_it():
    calls = []

    def fails(mu):
        calls.append(mu)
        while calls[1:] and current().remaining():
            pass
        return False

    found = ands.falsify(fails, representations(), timeout=1)
    assert (found.status, found.witness) == ("refuted", calls[0])
    assert "as far as the limits allowed" in found.reason


def test_work_that_never_spends_is_stopped_in_its_own_process():
    with Budget(60).enforced():
        assert interruptible(operator.call, os.getpid) != os.getpid()
    with pytest.raises(OutOfTime), Budget(0.2).enforced():
        interruptible(time.sleep, 600)


def test_a_process_of_its_own_reports_progress_and_bad_input():
    seen, n = [], 65
    chain = ands.loads("\n".join(f"x{k}' = -x{k} + tanh(x1)/2" for k in range(1, n + 1)))
    assert len(ands.equilibria(chain, progress=seen.append).equilibria) == 1 and seen[-1] == 1
    with pytest.raises(BadInput, match="singular"):
        ands.equilibria(ands.Representation([[0] * (n + 1)] * n, tau="inf"))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_pool_that_forked_during_a_call_does_not_keep_its_limit():
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        with Budget(1e-9).enforced():
            pool.submit(abs, 1).result()
        assert pool.submit(ands.equilibria, MU).result(60).status == "proved"
