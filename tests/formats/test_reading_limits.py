"""Reading looks at the time limit as it goes, and a sparse model costs no more than it must."""

import json
import time
import tracemalloc
from itertools import count
from unittest import mock

import pytest

from ands_symbolic import BadInput, Representation, loads, minimal
from ands_symbolic.runtime.budget import Budget
from ands_symbolic.runtime.errors import OutOfTime


def ring(n, unit="tanh(x{})"):
    return "".join(f"x{i}' = -x{i} + 2*{unit.format(i % n + 1)}\n" for i in range(1, n + 1))


@pytest.mark.parametrize(
    "text",
    [
        ring(100),
        "x' = " + " + ".join(f"{k} tanh({k}x)" for k in range(1, 100)),
        "x' = " + " + ".join(f"{k}*x" for k in range(1, 40_000)),
        "x' = " + " + ".join(f"1/(a{k} + 1)" for k in range(12)),
        json.dumps({"W": [[0] * 1001] * 1000}),
        json.dumps({"Wv": [[0, " + ".join(f"sqrt({k})" for k in range(100))]]}),
    ],
    ids=["ring", "tree", "plain", "quotients", "matrix", "entry"],
)
def test_a_time_limit_stops_reading_and_is_no_fault_of_the_input(text):
    clock = mock.patch.object(time, "monotonic", count().__next__)  # one second at each look
    with clock, Budget(30).enforced(), pytest.raises(OutOfTime):
        loads(text)


@pytest.mark.parametrize("side", ["-x + {}", "{}", "tanh(x + {})"])
def test_a_sum_with_many_divisors_is_refused_by_its_steps(side):
    with pytest.raises(BadInput, match="past the limit of 50,000 steps"):
        loads("x' = " + side.format(" + ".join(f"1/(a{k} + 1)" for k in range(40))))


@pytest.mark.parametrize(("unit", "matrices"), [("tanh(x{})", 2), ("tanh(x{} + 1)", 3)])
def test_a_ring_takes_one_pointer_for_each_entry(unit, matrices):
    n, text = 600, ring(600, unit)
    tracemalloc.start()
    try:
        assert minimal(loads(text)).status == "proved"
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < (matrices + 1) * 8 * n * n


def test_a_fault_in_a_late_row_has_its_place():
    with pytest.raises(BadInput, match="Wv, row 200, entry 3: "):
        Representation([[0] * 201] * 199 + [[0, 0, "1 +", *[0] * 198]])
