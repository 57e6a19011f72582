"""Samples for the formulas whose conditions or witnesses the common ones do not hold."""

from unittest.mock import patch

import numpy as np
from scipy.optimize import brentq

from ands_symbolic import Representation, reduce
from ands_symbolic.logic import vocabulary as v
from oracles.logic import DOMAIN, TAU, columns, network, number, rep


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
}
SPECIAL["units-survive"] = SPECIAL["open-set"]


def samples_for(name):
    """While this is open, letters range over the samples that this fact or statement needs."""
    return patch.dict(DOMAIN, SPECIAL.get(name, {}))
