"""A concrete world in which formulas are evaluated, independently of the kernel's rules.

Here n = 2, r = 1, tau = 2 and g = tanh. Matrices are floats, trajectories come from SciPy, and
representations are the package's own, with its own symmetries, operations and verdicts. A
quantifier ranges over a few samples, so this can refute a formula, and cannot prove one.
"""

import itertools
import math
import operator
import random
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from scipy.integrate import solve_ivp

from ands_symbolic import Pair, Representation, Symmetry, canonical, member, minimal
from ands_symbolic.algebra.operations import Operation, applicable, apply, carry_out
from ands_symbolic.algebra.ordering import in_search_set
from ands_symbolic.exact.balls import enclose
from ands_symbolic.logic import vocabulary as v
from ands_symbolic.logic.claims import Formula
from ands_symbolic.logic.terms import (
    INT,
    REAL,
    Apply,
    Number,
    Quantified,
    Variable,
    conjuncts,
    free,
    opened,
)
from ands_symbolic.proofs.registry import thesis

GENERAL = {
    key: s
    for key, s in thesis().statements.items()
    if s.kind not in ("Example", "Erratum") and all(isinstance(x.claim, Formula) for x in s.proof)
}
SIZES, TAU, TOLERANCE = {"1": 1, "n": 2, "r": 1}, 2, 1e-6
TIMES = [-1.0, 0.0, 0.5, 1.0]


class Undefined(Exception):
    """The package has no such operation, so this instance is passed over."""


def explicit(fact):
    """(symbol, variables, body) if the fact only names something: s(x, y)(t) = body."""
    variables, conditions, body = opened(fact.claim.term)
    if fact.kind != "definition" or conditions or getattr(body, "head", "") not in ("=", "iff"):
        return None
    (left, right), later = body.args, []
    while left.head == "at" and isinstance(left.args[0], Apply):
        left, later = left.args[0], [left.args[1], *later]
    if left.head == "in":
        left, later = left.args[1], [left.args[0]]
    names = [*left.args, *later]
    if len(names) != len(variables) or set(names) != set(variables):
        return None
    return (left.head, tuple(x.sort for x in left.args)), names, right


DEFINED = {d[0]: d[1:] for d in map(explicit, thesis().facts.values()) if d}


def column(*entries):
    return np.array(entries, float).reshape(-1, 1)


def shape(sort):
    return tuple(sum(SIZES[s] for s in size) for size in (sort.rows, sort.columns))


def floats(entries):
    return tuple(float(enclose(x).mid()) for x in entries)


def flat(x):
    return tuple(x.ravel().tolist())


@dataclass(frozen=True)
class Rep:
    """The package's representation. A list of terms is a tuple of pairs (weight, argument)."""

    key: tuple
    model: Representation = field(compare=False)

    @cached_property
    def terms(self):
        pairs = zip(self.model.w[1:], self.model.arguments, strict=True)
        return tuple((floats(w), floats(a)) for w, a in pairs)


_REPS, _SYSTEMS = {}, {}


def rep(model):
    return _REPS.setdefault((model.w, model.a), Rep((model.w, model.a), model))


def network(*units, bias=1):
    rows = [[bias, 3, 0, *(w[0] for w, _ in units)], [0, -1, 2, *(w[1] for w, _ in units)]]
    return rep(Representation(rows, [a for _, a in units], TAU))


@cache
def ands(mu):
    return _SYSTEMS.setdefault(canonical(mu.model), len(_SYSTEMS))


@cache
def rep_field(mu, x):
    return column(*floats(mu.model.field([Representation([[c, 0]]).w[0][0] for c in x])))


def field_with(activation):
    """The package's field for the weights of mu, with this activation and the linear part D."""

    @cache
    def evaluated(linear, mu, x):
        D = Representation([[0, 0, 0]] * 2, L=[linear[:2], linear[2:]]).linear
        model = mu.model.replace(linear=D, activation=activation)
        return column(*floats(model.field([Representation([[c, 0]]).w[0][0] for c in x])))

    return lambda D, mu, x: evaluated(flat(D), mu, flat(x))


def labels(sigma, k):
    return sigma[k - 1] if 1 <= k <= len(sigma) else k


def is_permutation(sigma, d):
    return sorted(labels(sigma, k) for k in range(1, d + 1)) == list(range(1, d + 1))


def inverse(sigma, d):
    back = {labels(sigma, k): k for k in range(1, d + 1)}
    return tuple(back.get(k, k) for k in range(1, d + 1))


@cache
def act(word, mu):
    """A transformation is a word of moves, the last of which acts first."""
    units = range(1, mu.model.r + 1)
    for kind, data in reversed(word):
        if kind != "relabel":
            flips = [k for k in units if (data == k if kind == "theta" else labels(data, k) == 1)]
            mu = rep(Symmetry(units, flips)(mu.model))
        elif is_permutation(data, len(units)):
            mu = rep(Symmetry(labels(data, k) for k in units)(mu.model))
    return mu


def generated(word, d, most):
    return len(word) <= most and all(
        1 <= data <= d if kind == "theta" else kind == "relabel" and is_permutation(data, d)
        for kind, data in word
    )


def operated(number):
    def operation(mu, unit, target=0, rho=None):
        rho = 1 if rho is None else rho.item()
        targets = {3: range(1, 3), 4: range(1, unit)}.get(number, [0])
        if not 1 <= unit <= mu.model.r or abs(rho) != 1 or target not in targets:
            raise Undefined
        return rep(carry_out(mu.model, [Operation(number, unit, target, int(rho))]))

    return operation


def entry(terms, k):
    return terms[k - 1] if 1 <= k <= len(terms) else ((0.0, 0.0), (0.0, 0.0, 0.0))


def total(terms, x):
    return sum((column(*w) * np.tanh(a[0] + np.dot(a[1:], x)) for w, a in terms), column(0, 0))


def added(terms, j, extra):
    return tuple(
        (flat(column(*w) + extra * (k == j)), a) for k, (w, a) in enumerate(terms, start=1)
    )


def columns(weights, rows=None):
    rows = np.eye(3)[1:] if rows is None else rows
    return tuple(zip(map(flat, weights.T), map(flat, rows), strict=True))


@cache
def all_pairs(d):
    subsets = itertools.product((0, 1), repeat=d)
    return list(itertools.product(itertools.permutations(range(1, d + 1)), subsets))


def solution(vector_field, start):
    @cache
    def half(end):
        def rate(_, y):
            return vector_field(column(*y)).ravel()

        return solve_ivp(
            rate, (0, end), start.ravel(), "DOP853", None, True, rtol=1e-11, atol=1e-12
        )

    return cache(lambda t: column(*half(3 if t >= 0 else -3).sol(t)))


@cache
def network_flow(weights, start):
    W = np.array(weights).reshape(3, 4)
    path = solution(lambda p: -p / TAU + W @ np.vstack([[1], np.tanh(p)]), column(*start))
    return lambda t: path(t.item())


def number(x):
    return np.array([[float(x)]])


def monomial(k):
    return lambda t: t**k / np.prod(range(1, k + 1)) if k >= 0 else 0 * t


def lifted(V, A):
    rows = Representation(V.tolist(), A.tolist(), TAU).lifted_rows()
    return np.array([floats(row) for row in rows])


def at(function, x):
    if not isinstance(function, tuple):
        return function(x)
    return act(function, x) if isinstance(x, Rep) else labels(function, x)


MEANINGS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "@": operator.matmul,
    "neg": operator.neg,
    "real": number,
    "transpose": np.transpose,
    "stack": lambda *parts: np.vstack(parts),
    "beside": lambda *parts: np.hstack(parts),
    "<": lambda a, b: np.all(a < b - TOLERANCE),
    ">": lambda a, b: np.all(a > b + TOLERANCE),
    "<=": lambda a, b: np.all(a <= b + TOLERANCE),
    ">=": lambda a, b: np.all(a >= b - TOLERANCE),
    "not": operator.not_,
    "iff": lambda a, b: bool(a) == bool(b),
    "true": lambda: True,
    "false": lambda: False,
    "upto": lambda k, last: 1 <= k <= last,
    "tau": lambda: number(TAU),
    "n": lambda: SIZES["n"],
    "r": lambda: SIZES["r"],
    "g": np.tanh,
    "tanh": np.tanh,
    "exp": np.exp,
    "abs": np.abs,
    "norm": lambda x: number(np.linalg.norm(x)),
    "matrix": lambda P: P,
    "e": lambda i: i,
    "monomial": monomial,
    "at": at,
    "in": lambda x, region: region(x),
    "velocity": lambda u, t: (u(t + 1e-4) - u(t - 1e-4)) / 2e-4,
    "compact": lambda _: True,
    "complete": lambda _: True,
    "Phi": lambda W, p: network_flow(flat(W), flat(p)),
    "member": lambda W, A: member(Pair(W.tolist(), A.tolist(), TAU)).status == "proved",
    "lift": lifted,
    "size": len,
    "weight": lambda terms, k: column(*entry(terms, k)[0]),
    "argument": lambda terms, k: column(*entry(terms, k)[1]).T,
    "total": total,
    "output": total,
    "drop": lambda terms, k: tuple(t for j, t in enumerate(terms, start=1) if j != k),
    "add": added,
    "extend": lambda terms, f, w: (*terms, (flat(w), flat(f))),
    "join": operator.add,
    "unit": lambda j: np.array([[0.0, j == 1, j == 2]]),
    "before": lambda x, y: flat(x) < flat(y),
    "permutation": is_permutation,
    "columns": columns,
    "power": lambda d, k: d ** max(k, 0),
    "factorial": lambda d: math.factorial(max(d, 0)),
    "nth_permutation": lambda d, j: all_pairs(d)[j - 1][0],
    "nth_subset": lambda d, j: all_pairs(d)[j - 1][1],
    "weights": lambda W, A: rep(Representation(W[:2].tolist(), A.tolist(), TAU)),
    "inverse": inverse,
    "bias": lambda mu: column(*floats(mu.model.w[0])),
    "visible": lambda mu: mu.terms[:2],
    "hidden": lambda mu: mu.terms[2:],
    "terms": lambda mu: mu.terms,
    ("X", (v.REP, v.POINT)): lambda mu, x: rep_field(mu, flat(x)),
    "X_tanh": field_with("tanh"),
    "X_logistic": field_with("logistic"),
    "iterated": lambda D, d, x: np.linalg.matrix_power(D, max(d, 0)) @ x,
    "ands": ands,
    "irreducible": cache(lambda mu: minimal(mu.model).status == "proved"),
    "canonical": cache(lambda mu: in_search_set(mu.model)),
    "numbered": lambda d: network(*[((k, k), (0, 0, 0)) for k in range(1, d + 1)]),
    "identity": tuple,
    "theta": lambda k: (("theta", k),),
    "flips": lambda lam: (("flips", lam),),
    "relabel": lambda sigma: (("relabel", sigma),),
    "compose": operator.add,
    "generated": generated,
    **{f"op{k}": operated(k) for k in (1, 2, 3, 4)},
}


def samples():
    """Values of each sort. They hold the witnesses that the existential claims need."""
    rng = np.random.default_rng(1)
    domain = {}
    for sort in dict.fromkeys(s for s in v.LETTERS.values() if s.is_matrix):
        first, second = rng.integers(-2, 3, (2, *shape(sort))) / 2
        domain[sort] = [0 * first, first + (not first.any()), -first, second]
    domain[REAL], domain[INT] = list(map(number, TIMES)), range(-1, 5)
    domain["j"] = range(-1, 9)
    domain["d"] = range(-1, 3)
    domain["L"] = domain["B"] = domain["c"] = list(map(number, [0.5, 1, 8, 40]))
    domain["delta"] = list(map(number, [0.01, 1]))
    domain[v.SIGNED_PERMUTATION] = [number(1), number(-1)]
    domain[v.MAP], domain[v.TOP] = domain[v.MAP][1:3], domain[v.TOP][1::2]
    domain[v.WEIGHTS] = [lifted(V, domain[v.MAP][0]) for V in domain[v.TOP]] + domain[v.WEIGHTS][3:]
    domain[v.STATE] = domain[v.STATE][1:]
    for size in (v.N, v.M):
        domain[v.index(size)] = [e[:, None] for e in np.eye(shape(v.matrix(size))[0])]
        domain[v.subset(size)] = [lambda x: np.linalg.norm(x) <= 9]
    for size in (v.ONE, v.N, v.R, v.M):
        starts = domain[v.matrix(size)] if size != v.M else domain[v.STATE]
        domain[v.curve(size)] = [lambda t, p=p: p * np.exp(-t / TAU) for p in starts]
        domain[v.field(size)] = [lambda x: -x / TAU]
    domain[v.field(v.N)] += [lambda x: -x / TAU + 0.5]
    domain[v.curve(v.N)] += [lambda t: column(1, 1) * (1 - np.exp(-t / TAU))]
    domain[v.FAMILY] = [lambda x: lambda t: x * np.exp(-t / TAU), lambda x: lambda t: x + t * t]
    domain[v.SMOOTH] = [lambda x: number(1), lambda x: domain[v.MAP][0] @ np.vstack([[1], x])]

    a, b = ((1, -1), (1, 2, 0)), ((0, 2), (-1, 0, 3))
    reps = [network(), network(bias=0), network(a), network(a, b), network(b, a)]
    faulty = [((0, 0), a[1]), ((1, 1), (1, 0, 0)), ((1, 2), (0, 0, -1)), ((2, 1), (0, 1, 0))]
    reps += [network(b, unit) for unit in [*faulty, ((3, 1), b[1]), ((0, 2), (1, 0, -3))]]
    reps += [act((("theta", 1),), mu) for mu in reps[2:4]]
    reps += [rep(apply(mu.model, op)) for mu in reps for op in applicable(mu.model)]
    domain[v.REP] = list(dict.fromkeys([*reps, *(rep(canonical(mu.model)) for mu in reps)]))
    silent = (((0.0, 0.0), (1.0, 1.0, 1.0)),)
    lists = [mu.terms[2:] for mu in reps[1:13]]
    domain[v.SUM] = [*dict.fromkeys(lists), silent, lists[1] + silent]
    domain[v.LABELS] = [*itertools.permutations((1, 2, 3)), *itertools.product((0, 1), repeat=2)]
    swap, one, two = (("relabel", (2, 1, 3)),), (("theta", 1),), (("theta", 2),)
    words = [x + y + z for x in ((), one) for y in ((), two) for z in ((), swap)]
    domain[v.TRANSFORMATION] = [*words, swap + one]
    return domain


DOMAIN = samples()


def assignments(variables, conditions, values, order=list):
    """The values of the variables that meet the conditions, each tested as early as it can be."""
    waiting = [c for c in conditions if not _free(c).isdisjoint(variables)]
    if not all(value(c, values) for c in conditions if _free(c).isdisjoint(variables)):
        return
    if not variables:
        yield values
        return
    first, *rest = variables
    keys = first.name, first.name.rstrip("0123456789"), first.sort
    for x in order(next(DOMAIN[key] for key in keys if key in DOMAIN)):
        yield from assignments(rest, waiting, values | {first: x}, order)


_FREE = {}


def _free(term):
    if id(term) not in _FREE:
        _FREE[id(term)] = term, free(term)
    return _FREE[id(term)][1]


def equal(x, y, sort):
    if sort.name == "Curve":
        return all(equal(x(t), y(t), REAL) for t in DOMAIN[REAL])
    if sort == v.SUM:
        x, y = (np.array([w + a for w, a in terms]) for terms in (x, y))
    if isinstance(x, np.ndarray):
        return x.shape == y.shape and bool(np.all(np.abs(x - y) < TOLERANCE))
    return x == y


def value(term, values):
    match term:
        case Variable():
            return values[term]
        case Number(x, sort):
            return x if sort == INT else np.full(shape(sort), float(x))
        case Quantified("exists", variables, body):
            return any(True for _ in assignments(variables, conjuncts(body), values))
        case Quantified("forall", variables, Apply("implies", (condition, body))):
            return all(value(body, x) for x in assignments(variables, conjuncts(condition), values))
        case Quantified("forall", variables, body):
            return all(value(body, x) for x in assignments(variables, [], values))
        case Apply("and" | "or" as head, parts):
            return (all if head == "and" else any)(value(part, values) for part in parts)
        case Apply("implies", (condition, body)):
            return not value(condition, values) or value(body, values)
        case Apply("if", (condition, yes, no)):
            return value(yes if value(condition, values) else no, values)
    args, key = [value(a, values) for a in term.args], (term.head, tuple(a.sort for a in term.args))
    if term.head in ("=", "!="):
        return equal(*args, term.args[0].sort) == (term.head == "=")
    if meaning := MEANINGS.get(term.head) or MEANINGS.get(key):
        return meaning(*args)
    if (term.head, *key[1]) in v.BLOCKS:
        return block(args[0], term.args[0].sort, *v.BLOCKS[term.head, term.args[0].sort])
    return by_definition(*DEFINED[key], args)


def block(x, sort, down, across):
    def entries(size, part):
        edges = np.cumsum([0, *(SIZES[s] for s in size)])
        return slice(edges[part.start], edges[part.stop])

    return x[entries(sort.rows, down), entries(sort.columns, across)]


def by_definition(names, body, args):
    if len(args) < len(names):
        return lambda x: by_definition(names, body, [*args, x])
    return value(body, dict(zip(names, args, strict=True)))


def trials(formula, count):
    """A closed formula's truth at up to ``count`` random instances that meet its conditions."""
    rng = random.Random(0)
    variables, conditions, body = opened(formula)
    variables = sorted(variables, key=lambda x: x.sort != INT)
    left = count if variables else 1
    for _ in range(100 * count):
        try:
            found = assignments(variables, conditions, {}, lambda xs: rng.sample(xs, len(xs)))
            if not left or (values := next(found, None)) is None:
                return
            yield bool(value(body, values))
            left -= 1
        except Undefined:
            continue
