"""Samples for the formulas whose conditions or witnesses the common ones do not hold."""

import itertools
from unittest.mock import patch

import numpy as np
from scipy.optimize import brentq

from ands_symbolic import Representation, reduce
from ands_symbolic.logic import vocabulary as v
from oracles.logic import DOMAIN, TAU, column, columns, flat, network, number, rep


def numbers(*values):
    return [number(x) for x in values]


def rescaled(terms, rho, c):
    return tuple(
        (tuple(rho * x for x in w), (rho * a[0], *(c * x for x in a[1:]))) for w, a in terms
    )


def from_lists(bias, terms):
    rows = zip(bias, *(w for w, _ in terms), strict=True)
    return rep(Representation(list(rows), [a for _, a in terms[2:]], TAU))


def outgoing(mu):
    return np.sum([w for w, _ in mu.terms], axis=0)


def bias(mu):
    return np.array([float(x) for x in mu.model.Wv[:, 0]])


def twin(mu):
    return from_lists((bias(mu) + outgoing(mu) / 2).tolist(), rescaled(mu.terms, 0.5, 1))


def twin_of(nu):
    return from_lists((bias(nu) - outgoing(nu)).tolist(), rescaled(nu.terms, 2, 1))


def as_logistic(mu):
    return mu.model.replace(activation="logistic")


def nudged(mu):
    """Each outgoing weight and each entry of A grows by 1/16."""
    step = 1 / 16
    return from_lists(
        bias(mu).tolist(), [([x + step for x in w], [x + step for x in a]) for w, a in mu.terms]
    )


UNIT, OTHER = ((1, -1), (1, 2, 0)), ((0, 2), (-1, 0, 3))
MODELS = [
    network(),
    network(UNIT),
    network(UNIT, OTHER),
    network(OTHER, ((1, 2), (0, 0, -1))),
    network(OTHER, ((3, 1), (1, 0, -3))),
    network(OTHER, ((1, 1), (0, 0, 0))),
]
# The package reduces these as logistic models, and flips a unit: the bias takes its weights.
LOGISTIC = [
    *MODELS,
    *(rep(reduce(as_logistic(mu)).model.replace(activation="tanh")) for mu in MODELS[3:]),
    from_lists((2, -1), [*MODELS[0].terms, ((-1, 1), (-1, -2, 0))]),
]
TWINS = list(map(twin, LOGISTIC))
LISTS = [(), MODELS[1].terms[2:], MODELS[2].terms[2:]]
VISIBLE = [columns(D) for D in DOMAIN[v.matrix(v.N, v.N)][:2]]
LINEAR_PARTS = DOMAIN[v.matrix(v.N, v.N)][1:3]
ROOT = brentq(lambda t: np.tanh(t) - t / TAU, 1, 3)


def carried(terms, M, shift, s):
    """The terms of s M X(x), written in y = Mx + shift."""
    slopes = [np.linalg.solve(M.T, a[1:]) for _, a in terms]
    return tuple(
        (flat(s * M @ w), (a[0] - (slope @ shift).item(), *slope))
        for (w, a), slope in zip(terms, slopes, strict=True)
    )


def flipped(term):
    return tuple(tuple(-x for x in part) for part in term)


# A change with s = 2. It carries OLD to NEW, whose units are exchanged and one of them flipped.
SHEAR, SHIFT = np.array([[2.0, 1.0], [0.0, 0.5]]), column(1, -0.5)
UNSHEAR, OLD_LINEAR, OLD_BIAS = np.linalg.inv(SHEAR), np.array([[-1.0, 2], [0.5, 0]]), column(1, 3)
NEW_LINEAR, OLD = 2 * SHEAR @ OLD_LINEAR @ UNSHEAR, LISTS[2]
FIRST, SECOND = carried(OLD, SHEAR, SHIFT, 2)
NEW = (flipped(SECOND), FIRST)
CHANGE = {
    "D": [OLD_LINEAR],
    "S": [OLD],
    "b": [OLD_BIAS],
    "D1": [NEW_LINEAR],
    "U": [NEW],
    "b1": [2 * SHEAR @ OLD_BIAS - NEW_LINEAR @ SHIFT],
    "M": [SHEAR],
    "M1": [UNSHEAR, SHEAR],
    "v": [SHIFT],
    "s": numbers(2),
    "sigma": [(1, 2), (2, 1)],
    "lam": list(itertools.product((1, -1), repeat=2)),
}
SILENT = (((0.0, 0.0), (1.0, 1.0, 1.0)),)


def sending(terms):
    return tuple(term for term in terms if any(term[0]))


AS_TANH = [rep(reduce(m).model) for mu in MODELS for m in (mu.model, as_logistic(mu).with_tanh())]

SPECIAL = {
    "mean-value": {
        "chi": [lambda t: t * t - t, lambda t: -2 * t],
        "s": numbers(-1, 0),
        "t": numbers(0, 1),
        "t1": numbers(-0.5, 0, 0.5),
    },
    "first-zero": {"chi": [lambda t: t - 0.5, lambda t: t * t - 1, lambda t: -t - 1]},
    "three-equilibria": {
        "c": numbers(1, 4),
        "B": numbers(0, -2),
        "t": numbers(-2 * ROOT, -ROOT, 0, ROOT, 2 * ROOT),
    },
    "tamed-quartic": {
        "Z": [lambda p: (p**2 - 1) * (p**2 - 4) / (1 + p**4)],
        "t": numbers(-2, -1, 0, 1, 1.5, 2),
    },
    "quartic-escapes": {"chi": [lambda t: 3 + 40 * t, lambda t: 3 * np.exp(t)]},
    "open-set": {"mu": MODELS, "nu": [*MODELS, *map(nudged, MODELS)], "epsilon": numbers(0.25, 9)},
    "logistic-sums": {
        "S": LISTS[1:],
        "U": [rescaled(S, 0.5, c) for S in LISTS[1:] for c in (0.5, 1)],
    },
    "rescaled-lists": {
        "S": LISTS[2:],
        "rho": numbers(0.5, 2),
        "c": numbers(0.5, 1),
        "U": [rescaled(S, rho, c) for S in LISTS for rho in (0.5, 2) for c in (0.5, 1)],
    },
    "assembling": {
        "b": [np.array([[1.0], [-2.0]])],
        "S": VISIBLE,
        "U": LISTS,
        "mu": [from_lists((1, -2), S + U) for S in VISIBLE for U in LISTS],
    },
    "twins-exist": {"mu": MODELS, "nu": [*TWINS, *map(twin_of, MODELS)]},
    "tanh-twin": {"mu": LOGISTIC, "nu": TWINS, "D": LINEAR_PARTS},
    "logistic-units": {"mu": LOGISTIC, "nu": LOGISTIC, "kappa": TWINS, "D": LINEAR_PARTS},
    "logistic-as-tanh": {
        "mu": MODELS,
        "kappa": [rep(as_logistic(mu).with_tanh()) for mu in MODELS],
    },
    "composed-sums": CHANGE | {
        "U": [(), NEW],
        "M2": [UNSHEAR / 2],
        "U1": [(), (flipped(OLD[1]), OLD[0])],
    },
    "same-terms": CHANGE | {
        "D1": [OLD_LINEAR, NEW_LINEAR],
        "b1": [OLD_BIAS, SHIFT],
        "U": [NEW, (flipped(OLD[1]), OLD[0])],
    },
    "composed-functions": CHANGE,
    "change-of-coordinates": CHANGE | {"U": [NEW, (SECOND, FIRST), (FIRST,)]},
    "pruned-lists": {"S": [OLD, SILENT + OLD, SILENT], "U": [(), OLD]},
    "unit-lists": {
        "mu": MODELS,
        "S": [sending(mu.terms) for mu in AS_TANH],
        "b": [column(*bias(mu)) for mu in AS_TANH],
    },
    "carried-powers": CHANGE,
    "change-invariants": CHANGE,
    "change-is-fixed": CHANGE | {"v1": [SHIFT, OLD_BIAS], "y": [column(0, 0), column(0, 1), SHIFT]},
}  # fmt: skip
SPECIAL["units-survive"] = SPECIAL["open-set"]


def samples_for(name):
    """While this is open, letters range over the samples that this fact or statement needs."""
    return patch.dict(DOMAIN, SPECIAL.get(name, {}))
