"""Laws that every flow obeys, on random models."""

import itertools
from fractions import Fraction

import mpmath
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.counting import counted
from oracles.flow import as_box, by_mpmath, inside, overlap, problems, times

from ands_symbolic import Pair, Representation, flow
from ands_symbolic.flows.taylor.step import TooWide

few = settings(max_examples=25)


def entries(result):
    return [x for _, x in result.labelled()]


@settings(max_examples=12)
@given(problems(), times)
def test_two_precisions_overlap_and_contain_mpmaths_solution(problem, time):
    rough, fine = (flow(*problem, time, digits=digits) for digits in (8, 35))
    assert overlap(rough.enclosures, fine.enclosures)
    for coarse, close, x in zip(
        rough.enclosures, fine.state, by_mpmath(*problem, time), strict=True
    ):
        assert abs(mpmath.fsub(coarse.mid, x, exact=True)) <= coarse.rad + 1e-19
        assert abs(close - x) < 1e-17


@few
@given(problems(), times, times)
def test_the_group_law(problem, s, t):
    first = flow(*problem, s, digits=25)
    second = flow(problem[0], as_box(first.enclosures), t, digits=25)
    assert overlap(second.enclosures, first.at(s + t).enclosures)
    assert max(x.rad for x in second.enclosures) < 1e-20


@few
@given(problems(), times)
def test_backward_undoes_forward(problem, time):
    mu, start = problem
    back = flow(mu, as_box(flow(mu, start, time, digits=25).enclosures), -time, digits=25)
    assert all(x.contains(c) and x.rad < 1e-20 for x, c in zip(back.enclosures, start, strict=True))


@few
@given(problems(general=False).filter(lambda problem: problem[0].r), times)
def test_a_symmetric_transformation_leaves_the_visible_flow_unchanged(problem, time):
    """All m units are integrated: their first hidden one flipped, and all of those reversed."""
    mu, start = problem
    n, shift = mu.n, mu.g.reflection
    Wv = [[w[0] + shift * w[n + 1], *w[1 : n + 1], *w[: n + 1 : -1], -w[n + 1]] for w in mu.rows]
    other = Representation(Wv, [*mu.a[:0:-1], [-c for c in mu.a[0]]], activation=mu.activation)
    results = [
        flow(pair, [*start, *flow(pair, start, 0).hidden], time, digits=25)
        for pair in map(Pair.lift, (mu, other))
    ]
    assert all(abs(a - b) < 1e-23 for a, b in zip(*(r.state for r in results), strict=True))


@few
@given(problems(general=False).filter(lambda problem: problem[0].r), times)
def test_the_full_network_stays_on_the_graph_of_h(problem, time):
    mu, start = problem
    pair = Pair.lift(mu)
    hidden = [a[0] + sum(c * x for c, x in zip(a[1:], start, strict=True)) for a in mu.a]
    full, visible = (flow(pair, x, time, digits=25) for x in ([*start, *hidden], start))
    assert overlap(entries(full), entries(visible))


@counted(
    problems(), times, st.integers(2, 9), st.integers(8, 30), examples=40, at_least={"enclosed": 20}
)
def test_a_low_order_or_precision_still_encloses_the_truth(problem, time, order, bits):
    truth = flow(*problem, time, digits=20, jacobian=True)
    try:
        rough = flow(*problem, time, order=order, bits=bits, jacobian=True)
    except TooWide:
        assert min(bits, 4 * order) <= 12
        return "too wide"
    assert overlap(entries(truth), entries(rough))
    return "enclosed"


def test_the_bound_does_the_work():
    """At a low order the midpoints are wrong, and the radii a few digits above their errors."""
    mu, start = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5), "-3.5,0.5,3.2"
    truth, rough = flow(mu, start, 3), flow(mu, start, 3, order=4)
    error = max(abs(a - b) for a, b in zip(truth.state, rough.state, strict=True))
    assert inside(truth.enclosures, rough.enclosures)
    assert 1e-8 < error < max(x.rad for x in rough.enclosures) < 10_000 * error


@settings(max_examples=15)
@given(problems(), times, st.sampled_from([Fraction(1, 300), Fraction(1, 10**9)]))
def test_a_box_holds_the_states_and_derivatives_from_its_corners(problem, time, width):
    mu, start = problem
    sides = [(x, x + width) for x in start]
    box = flow(mu, sides, time / 2, jacobian=True, pieces=2)
    for corner in itertools.product(*sides):
        assert overlap(entries(flow(mu, corner, time / 2, jacobian=True)), entries(box))


@few
@given(problems(), times, times)
def test_dense_output_agrees_with_fresh_runs_and_lies_in_the_tube(problem, s, t):
    result = flow(*problem, 1)
    tube = result.over(s, t)
    for time in (s, (2 * s + t) / 3, t):
        fresh = flow(*problem, time, digits=25).enclosures
        assert overlap(fresh, result.at(time).enclosures) and overlap(fresh, tube)
