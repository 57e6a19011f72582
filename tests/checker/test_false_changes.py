"""Nothing that refutes a change may speak against a true one, and no symmetry may be left out."""

import random
from itertools import product

import numpy as np
import pytest
import sympy
from flint import arb, fmpq_mat
from oracles.changes import BOTH, MINUS, NONE, hidden, linear, network, one, rings, tiny
from oracles.damage import edited
from oracles.identify import HIDDEN_ZERO

from ands_symbolic import Representation, check, symmetries, to_numpy
from ands_symbolic.checker.changes import systems
from ands_symbolic.checker.changes.colours import Palette
from ands_symbolic.checker.changes.forms import induced, normal_form
from ands_symbolic.checker.changes.reading import determinant
from ands_symbolic.exact.decide import accurate
from ands_symbolic.exact.reading import scalar
from ands_symbolic.formats.matrices import to_json
from ands_symbolic.model.change import Change

P, Q = [[1, 2, 0], [0, -1, 1], [3, 0, 1]], [1, 0, -2]
INVARIANTS = [{"name": name, "power": 0} for name in ("rows", "columns", "offset", "return")]
INVARIANTS += [{"name": name, "power": 1} for name in ("offset", "coupling")]
INVARIANTS += [{"name": "coupling", "power": 0}]
floats = np.vectorize(lambda x: float(accurate(x)))


def disguised(mu, rng, s):
    """The forms of a model and of its image with units shuffled and flipped, and the true pairs."""
    mu = mu.replace(a=tuple(a if any(a[1:]) else (a[1], *a[1:]) for a in mu.a))  # b stays rational
    nu = mu.transformed(P, Q, s)
    units = [(w, a, rng.choice([1, -1])) for w, a in zip(nu.outgoing, nu.a, strict=True)]
    rng.shuffle(units)
    w, a = (tuple(tuple(u[2] * x for x in u[k]) for u in units) for k in (0, 1))
    first, second = normal_form(mu), normal_form(nu.replace(w=(*nu.w[:4], *w), a=a))
    pairs = list(enumerate(induced(first, second, Change(P, Q, s))))
    return first, second, rng.sample(pairs, len(pairs))


@pytest.mark.parametrize("seed", range(8))
def test_a_true_change_keeps_each_colour(seed):
    rng = random.Random(seed)
    for mu in (tiny(rng, 3, 2), tiny(rng, 3, 5), rings(3), tiny(rng, 3, 1)):
        first, second, pairs = disguised(mu, rng, 3)
        listed = rng.sample(INVARIANTS, rng.choice([1, 2, len(INVARIANTS)]))
        palette = Palette(first, second, scalar(3), {"invariants": listed, "refine": seed % 2 == 1})
        colours = palette.start()
        for pair in pairs[:3]:
            assert palette.is_balanced(colours) and set(palette.forced(colours)) <= set(pairs)
            assert all(k in palette.partners(colours, j) for j, k in pairs)
            colours = palette.assuming(colours, *pair)


def dimension(first, second, pairs, s):
    """Of the solutions, from the ranks of all equations in all entries of (q P)."""
    n = first.n
    ours, theirs = (np.array([[0] * (n + 1), *form.affine]) for form in (first, second))

    def gaps(C):
        found = [*(theirs @ C - s * C @ ours).flat]
        for j, k in pairs:
            found += [*(second.row(k) @ C - C[0, 0] * np.array(first.row(j)))]
            found += [*(s * C @ (0, *first.column(j)) - C[0, 0] * np.array((0, *second.column(k))))]
        return list(map(str, found))

    constant, *rest = np.eye((n + 1) ** 2, dtype=int).reshape(-1, n + 1, n + 1).astype(object)
    columns = list(map(gaps, rest[n:]))
    rank = fmpq_mat(columns).rank()
    return n * (n + 1) - rank if fmpq_mat([*columns, gaps(constant)]).rank() == rank else None


@pytest.mark.parametrize("seed", range(8))
def test_the_equations_of_a_change_have_the_solutions_that_elimination_finds(seed):
    rng = random.Random(seed)
    for _ in range(4):
        first, second, pairs = disguised(tiny(rng, 3, rng.randint(0, 4)), rng, 2)
        for some in ([], pairs[:1], pairs[:2], pairs[:1] * 8 + pairs):
            wrong = [*some[:-1], *((j, k ^ 1) for j, k in some[-1:])]
            for asked, s in ((some, 2), (wrong, 2), (some, 1)):
                found = systems.freedom(first, second, asked, scalar(s))
                assert found == dimension(first, second, asked, s)


@pytest.mark.parametrize("s", [2, "sqrt(2)"])
def test_a_true_speed_is_never_ruled_out(s):
    rng = random.Random(s)
    for _ in range(5):
        first, second, pairs = disguised(tiny(rng, 3, 2), rng, 3)
        assert not systems.fails_at_every_speed(first, second, pairs[:2])
    mu = linear([[0, 1], [1, 0]])
    assert not systems.fails_at_every_speed(normal_form(mu), normal_form(mu.transformed(s=s)), [])


@pytest.mark.parametrize(
    ("coefficients", "roots"),
    [
        (["-2*pi", "pi"], ["2"]),
        (["6*pi", "-5*pi", "pi"], ["2", "3"]),
        (["4*pi", "-4*pi", "pi"], ["2"]),
        (["-6", "11", "-6", "1"], ["1", "2", "3"]),
    ],
)
def test_no_special_speed_is_missed(coefficients, roots):
    found = systems._roots(dict(enumerate(map(scalar, coefficients), 1)))
    assert all(any(accurate(x).overlaps(arb(root)) for x in found) for root in roots)


def test_a_determinant_is_right_up_to_sign():
    rng = random.Random(0)
    for _ in range(30):
        rows = [rng.choices([0, 0, 1, -2, 3], k=3) for _ in range(3)]
        found = determinant(tuple(tuple(map(scalar, row)) for row in rows))
        assert abs(found) == abs(int(sympy.Matrix(rows).det()))


@pytest.mark.parametrize(
    ("g", "h"), [("tanh", np.tanh), ("logistic", np.tanh), ("atan", np.arctan)]
)
def test_a_normal_form_has_the_same_field_and_knows_its_units(g, h):
    rows = [[1, 2, 0], [-1, -2, 0], [0, -1, 0], [3, 0, 0], [-2, 1, 1], [2, -1, -1], [1, 1, 1]]
    weights = [[1, 2, 3, 5, 7, 0, 0, 2, 9, HIDDEN_ZERO], [0, 1, 0, 1, 4, 2, 6, 1, 3, 0]]
    mu = Representation(weights, rows, activation=g)
    form, x = normal_form(mu), np.array([1, 0.3, -0.7])
    affine, a, w = (floats(m) for m in (form.affine, form.rows, form.weights))
    assert form.r == 4
    assert affine @ x + w @ h(a @ x) == pytest.approx(to_numpy(mu)(0, x[1:]))
    for number in form.numbers:
        signs = np.sign(np.array(mu.arguments[number - 1], float))
        for side in (1, -1):
            row = np.array(form.row(form.unit(side * number)), float)
            assert (np.sign(row) == side * signs).all()


def claimed(verdict, mu, nu, up_to=BOTH, **evidence):
    asked = {"models": [to_json(mu), to_json(nu)], "up_to": list(up_to)}
    return {"format": 1, "kind": "change", "verdict": verdict, **asked, **evidence}


def parted(mu, s, obstacle):
    """That no change takes a model to itself at the speed s."""
    return claimed("refuted", mu, mu.transformed(s=s), obstacle=obstacle)


def trace(power):
    return {"name": "trace", "power": power}


def at_speed(s, total):
    return {"kind": "similarity", "scale": {"s": s, "total": total}}


def matchings(tree, **more):
    plain = {"invariants": [], "refine": False, "symmetries": []}
    return {"kind": "matchings", "tree": tree, **plain | more}


def carried(P, *assumed):
    """That P keeps x' = -k x."""
    mu = Representation([[0] * 3] * 2, L=[["-k", 0], [0, "-k"]], assume=list(assumed))
    return claimed("proved", mu, mu, change={"P": P, "q": [0, 0], "s": "1"})


LINEAR_END = {"end": "linear", "direction": "forward"}
FALSE = [
    parted(one(-1, 2), 3, at_speed("2", trace(1))),
    parted(one(-1, 2), 3, at_speed("2", trace(0))),
    parted(one(-1, 2), 3, at_speed("-3", trace(2))),
    parted(linear([[1, 0], [0, -1]]), 3, at_speed("2", trace(1))),
    parted(
        linear([[1, 0], [0, -1]]),
        3,
        at_speed("3", trace(2)) | {"kind": "total", "total": trace(-1)},
    ),
    *(parted(linear(L), 3, {"kind": "similarity"}) for L in ([[1, 0], [0, 0]], [[0, 0], [0, 1]])),
    parted(linear(MINUS), 3, matchings([LINEAR_END])),
    claimed("refuted", linear(NONE), linear(NONE), ["time"], obstacle={"kind": "time"}),
    claimed("refuted", one(-1, 2), one(-1, 2), ["time", "space"], obstacle={"kind": "states"}),
    claimed(
        "refuted",
        one(-1, 2),
        hidden([[0, 1], [1, 1]], [[2], [HIDDEN_ZERO]], [[-1]]),
        obstacle={"kind": "units"},
    ),
    *(
        claimed("refuted", mu, nu, ["time"], obstacle={"kind": "time"})
        for mu, nu in [
            (one(-1, 2), one(-3, f"6 + {HIDDEN_ZERO}")),
            (one(-1, 0, "atan"), one(-3, 0)),
        ]
    ),
    carried([["k", 1], [1, "k"]], "k > 0"),
    carried([[0, "k"], [0, 1]], "k > 0"),
    carried([[1, "k"], ["k", 4]], "k > 0"),
    carried([["k/k", 0], [0, 1]], "k < 1"),
    claimed("proved", linear(NONE), linear(NONE), change={"P": MINUS, "q": [0, 0], "s": "0"}),
]


@pytest.mark.parametrize("certificate", FALSE)
def test_a_false_claim_about_changes_is_rejected(certificate):
    assert check(certificate).status == "refuted"


def test_a_change_may_be_invertible_by_an_assumption():
    assert check(carried([["k", 1], [1, "k"]], "k > 1")).status == "proved"


@pytest.mark.parametrize("up_to", [["time"], ["coordinates"], BOTH])
def test_the_claim_states_what_may_change_and_what_is_assumed(up_to):
    mu, nu = one(-1, "a", assume="a > 3"), one(-1, "b", assume="b < 1")
    obstacle = {"kind": "units"}
    claim = check(
        claimed("refuted", mu, nu, up_to, obstacle=obstacle, values={"a": 4, "b": 0})
    ).claim
    assert claim.startswith(f"no change of {' and '.join(up_to)} carries")
    assert claim.endswith(" at a = 4, b = 0.")
    same = claimed(
        "proved", mu, one(-1, "a", assume="a < 5"), up_to, change={"P": [[1]], "q": [0], "s": "1"}
    )
    assert "for all real a with a > 3 and a < 5" in check(same).claim


def test_a_case_that_colours_close_does_not_close_the_others():
    """Only ±1 keep this ring, and they are listed first or last."""
    mu = network([[0, 0, 5], [1, 0, 0], [0, 2, 0]])
    cases = [[k, i] for i, k in enumerate([1, -1, 2, -2, 3, -3], 1)]
    ends = product(
        [{"end": "colours"}, LINEAR_END, LINEAR_END | {"direction": "backward"}], (1, -1)
    )
    for end, order in ends:
        tree = [{"unit": 1, "children": cases[::order]}, *[end] * 6]
        obstacle = matchings(tree, invariants=[{"name": "coupling"}])
        assert (
            check(claimed("refuted", mu, mu, ["coordinates"], obstacle=obstacle)).status
            == "refuted"
        )


def test_no_symmetry_can_be_left_out():
    true = symmetries(one(-1, 2)).certificate()
    identity, closed = {"end": "identity"}, [{"end": "colours"}, LINEAR_END]
    trees = [[identity]]
    for end, order in product(closed, (1, -1)):
        trees.append([{"unit": 1, "children": [[1, 1], [-1, 2]][::order]}, identity, end])
    false = [{"order": "1", "tree": tree} for tree in trees]
    for changes in [*false, {"dimension": 1}, {"verdict": "refuted"}]:
        assert check(edited(true, changes)).status == "refuted", changes


@pytest.mark.parametrize(("ours", "theirs"), [(HIDDEN_ZERO, 0), ("1 + pi", "2 + 2*pi")])
def test_a_speed_is_found_among_irrational_coefficients(ours, theirs):
    first, second = normal_form(one(ours, 1)), normal_form(one(theirs, 2))
    assert not systems.fails_at_every_speed(first, second, [(0, 0)])


def test_a_symmetry_keeps_time_and_the_units_that_are_assumed():
    true = symmetries(network([[2, 0], [0, 2]])).certificate()
    minus = {"change": {"P": MINUS, "q": [0, 0], "s": "1"}}
    true["symmetries"].append(minus)
    spine = next(node for node in true["tree"][1:] if "unit" in node)
    spine["symmetries"] = [len(true["symmetries"]) - 1]
    assert "moves an assumed unit" in check(true).reason

    shear = symmetries(linear([[0, 1], [0, 0]])).certificate()
    shear["symmetries"] = [{"change": {"P": [[1, 0], [0, 2]], "q": [0, 0], "s": "2"}}]
    assert "does not keep the model" in check(shear).reason
