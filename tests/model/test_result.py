"""The habits that all public calls and their results share."""

import inspect
import json
import pickle
from collections.abc import Mapping
from functools import cache

import mpmath
import numpy as np
import pytest
import sympy
from gmpy2 import mpq
from oracles.public_calls import BISTABLE, CROSSING, LIFTED, USES, WITH_PARAMETER, results

import ands_symbolic as ands
from ands_symbolic import BadInput, Pair, Representation, Result, Verdict
from ands_symbolic.exact.conditions import Condition
from ands_symbolic.exact.real import Real
from ands_symbolic.runtime.budget import Budget, long_call

CALLS = {n: call for n in ands.__all__ if inspect.isfunction(call := getattr(ands, n))}
QUICK = {"load", "loads", "load_inputs", "save", "save_figure", "to_numpy", "disguise", "figure"}
QUICK |= {name for name in CALLS if name.startswith("from_")}
LONG = sorted(CALLS.keys() - QUICK)
WITH_RESULTS = sorted(USES.keys() - {"bifurcation_diagram", "canonical", "plot"})

ENGINE_MEMBERS = {
    Representation: {"a", "arguments", "formulas", "g", "linear", "outgoing", "rows", "taus", "w"},
    Pair: {"a", "g", "h"},
    ands.Change: {"inverse_matrix", "lifted", "matrix", "rows", "shift", "speed"},
    Condition: {"value"},
}
"""A model's own exact entries, which the engines read. They are no part of the interface."""


@cache
def returned(name):
    """The results of a call, and the progress that each reported."""
    reports, found = [[]], []
    for result in results(name, progress=lambda done: reports[-1].append(done)):
        found.append(result)
        reports.append([])
    return found, reports[:-1]


def internal_numbers(value, path, seen):
    """The paths to numbers of gmpy2, FLINT or ours, through all public attributes."""
    package = type(value).__module__.partition(".")[0]
    if package in ("gmpy2", "flint") or isinstance(value, Real):
        yield path
    elif isinstance(value, Mapping):
        yield from internal_numbers(list(value.items()), path, seen)
    elif isinstance(value, tuple | list | set | frozenset):
        for item in value:
            yield from internal_numbers(item, path, seen)
    elif package == "ands_symbolic" and id(value) not in seen:
        seen[id(value)] = value
        hidden = next((v for kind, v in ENGINE_MEMBERS.items() if isinstance(value, kind)), ())
        for name in dir(value):
            if name.startswith("_") or name in hidden:
                continue
            try:
                member = getattr(value, name)
            except BadInput:  # as the one model of a reduction by cases
                continue
            yield from internal_numbers(member, f"{type(value).__name__}.{name}", seen)


@pytest.mark.parametrize("name", [*WITH_RESULTS, "canonical"])
def test_no_result_holds_an_internal_number(name):
    assert not set(internal_numbers(returned(name)[0], name, {}))


@pytest.mark.parametrize("model", [WITH_PARAMETER.assuming("w > 0"), LIFTED, CROSSING])
def test_no_model_holds_an_internal_number(model):
    assert not set(internal_numbers(model, "model", {}))


def test_the_walk_finds_an_internal_number():
    verdict = Verdict(status="proved", reason="", rests_on=({"x": mpq(1, 2)},))
    assert list(internal_numbers(verdict, "", {})) == ["Verdict.rests_on"]


def test_exact_numbers_are_sympy_and_the_others_mpmath():
    found = ands.flow(BISTABLE, "1/2", "sqrt(2)")
    assert found.time == sympy.sqrt(2)
    assert isinstance(found.state[0], mpmath.mpf)
    assert found.at(found.time).enclosures[0].overlaps(found.enclosures[0])
    refuted = ands.minimal(WITH_PARAMETER)
    assert refuted.values["w"] is sympy.S.Zero
    assert ands.minimal(WITH_PARAMETER.subs(refuted.values)).status == "refuted"


@pytest.mark.parametrize("name", LONG)
def test_a_long_call_takes_timeout_and_progress(name):
    parameters = inspect.signature(CALLS[name]).parameters
    for option in ("timeout", "progress"):
        assert parameters[option].kind is inspect.Parameter.KEYWORD_ONLY
    assert name in USES or name == "report"  # which takes long, and has tests of its own


@pytest.mark.parametrize("name", USES)
def test_progress_rises_to_one(name):
    for reports in returned(name)[1]:
        assert reports == sorted(set(reports))
        assert reports[0] >= 0
        assert reports[-1] == 1


@pytest.mark.parametrize("name", USES)
@pytest.mark.parametrize("option", ["timeout", "progress"])
def test_a_wrong_timeout_or_progress_is_refused(name, option):
    with pytest.raises(BadInput, match=option):
        next(results(name, **{option: -1}))


@pytest.mark.parametrize("name", ["nds", "reduce", "minimal", "equilibria", "flow"])
def test_progress_is_reported_on_the_way(name):
    assert any(len(reports) > 1 for reports in returned(name)[1])


def test_work_that_starts_again_does_not_turn_progress_back():
    @long_call
    def work(*, progress=None):
        for done in (0.5, 0.25, 0.75):
            Budget(None, progress).report(done)

    reports = []
    work(progress=reports.append)
    assert reports == [0.5, 0.75, 1]


@pytest.mark.parametrize("name", CALLS)
def test_a_model_is_not_typed_any(name):
    parameters = inspect.signature(CALLS[name]).parameters
    for key in parameters.keys() & {"model", "pair", "first", "second"}:
        assert parameters[key].annotation != "Any"


@pytest.mark.parametrize("name", WITH_RESULTS)
def test_every_result_prints_in_every_way(name):
    for result in returned(name)[0]:
        assert isinstance(result, Result)
        assert str(result).startswith(result.headline())
        assert result._repr_latex_() == f"$${result.latex()}$$"
        assert json.loads(json.dumps(result.to_json()))["rests_on"] == list(result.rests_on)
        with pytest.raises(TypeError):
            bool(result)


@pytest.mark.parametrize("name", ["equilibria", "cycle", "crossing", "flow", "approximate", "nds"])
def test_what_enclosures_or_theorems_decide_says_so(name):
    assert all(result.rests_on for result in returned(name)[0])


def test_private_numbers_survive_pickling():
    for verdict in returned("equivalent")[0]:
        assert pickle.loads(pickle.dumps(verdict)).to_json() == verdict.to_json()


@pytest.mark.parametrize("digits", [np.int64(5), sympy.Integer(5)])
def test_a_whole_number_may_come_from_a_library(digits):
    assert ands.flow(BISTABLE, 1, 1, digits=digits).digits == 5


@pytest.mark.parametrize("digits", [True, 5.0, "5", 0, 10**5000], ids=range(5))
def test_nothing_else_is_a_whole_number(digits):
    with pytest.raises(BadInput, match="digits must be a whole number from 1 to 10,000"):
        ands.equilibria(BISTABLE, digits=digits)
