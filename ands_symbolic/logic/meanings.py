"""What the sorts and the undefined symbols mean. Every assumption is to be true in this sense.

No formula says these things, so they are shown beside each claim that depends on them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .display import text
from .sizes import depends_on_r, mentioned, spelled_out
from .terms import Quantified, Size, Sort, Term, Variable, subterms
from .vocabulary import BLOCKS, SIZE

STANDING = {
    "n": "n ≥ 1 is the number of visible units",
    SIZE: "r ≥ 0 is the number of hidden units",
    "tau": "τ > 0",
    "g": "the activation g is smooth, bounded and not constant",
}
"""The hypotheses of the whole thesis, by the symbol that each is about."""

_EVIDENT = {"at", "velocity", "in", "exp", "matrix", *(name for name, _ in BLOCKS)}
PRIMITIVES = {
    "e": "M[i] is row i of M, and e_i the column with 1 in place i and 0 elsewhere.",
    "norm": "‖·‖ is the Euclidean norm.",
    "compact": "Compact means closed and bounded.",
    "monomial": "m_k(t) is t^k/k!.",
    "span": "span(E) holds the linear combinations of the columns in E.",
    "Phi": "Φ_W[p] is the solution of F_W from p.",
    "phi": "φ_{W,h}[x] is the visible part of the solution of F_W from (x, h(x)).",
    "output": "Σ_g(S; x) is the sum of the terms c_k g(f_k(x)) of the list S.",
    "size": "size(S) is the number of terms of the list S; r(μ) is that of μ's hidden units.",
    "weight": "c_k(S) is the weight of term k, and w_{n+k}(μ) that of μ's hidden unit k.",
    "argument": "f_k(S) is the affine argument of term k, and a_k(μ) that of μ's hidden unit k.",
    "total": "Σ(S; x) is the sum of the terms c_k tanh f_k(x) of the list S.",
    "drop": "drop_l(S) is the list without term l.",
    "add": "add_j(S, v) is the list with v added to the weight of term j.",
    "extend": "extend(S, f, v) is the list with one more term at its end.",
    "join": "join(S, U) is one list followed by the other.",
    "columns": "columns(C, A) lists each column of C with that row of A, or else with x_j.",
    "unit": "The row e_j gives the function x_j.",
    "before": "≺ compares by the first entry that differs.",
    "inverse": "inverse_d(σ) undoes the permutation σ of {1..d}.",
    "nth_permutation": "σ_{d,j} is the permutation in pair j of a list of all the pairs (σ, λ).",
    "nth_subset": "λ_{d,j} is 1 on the subset in pair j of that list.",
    "weights": "rep(W, A) is the pair read as a representation.",
    "bias": "w₀(μ) is the bias of μ.",
    "visible": "visible(μ) lists the terms of μ's visible units.",
    "hidden": "hidden(μ) lists the terms of μ's hidden units.",
    "ands": "F(μ) is the A-NDS of μ.",
    "numbered": "numbered(d) has d hidden units, and unit k has the outgoing weights k.",
    "theta": "θ_l changes the signs at hidden unit l.",
    "flips": "θ^λ changes the signs at each hidden unit k with λ(k) = 1.",
    "relabel": "σ̃ gives hidden unit k the label σ(k).",
    **{f"op{k}": f"op_{k} is Operation {k} of chapter 5." for k in (1, 2, 3, 4)},
    "smooth_action": "That the group acts smoothly on a manifold is words only: no formula "
    "defines it.",
    "covering": "That the quotient is a manifold, and π a covering, is words only: no formula "
    "defines it.",
    "dimension": "The dimension of the quotient is words only: no formula defines it.",
}
"""The symbols that no checked definition gives, each with what a reader must take it for."""

_RANGES = {
    "Int": "the integers",
    "Curve": "the smooth curves in {space}, defined at all times",
    "Field": "the smooth vector fields on {space}",
    "Set": "the subsets of {space}",
    "Index": "the indices from 1 to {size}",
    "SignedPermutation": "the signed permutation matrices of size {size}",
    "SmoothMap": "the smooth maps from R^n to {space}",
    "Family": "the families of curves in R^n, one for each point, smooth in point and time",
    "Sum": "the finite lists of terms, each a column of n weights and an affine function on R^n",
    "Representation": "the representations with n visible units and any number of hidden units",
    "System": "the A-NDSs on R^n",
    "IntegerFunction": "the maps from the integers to the integers",
    "Transformation": "the maps from representations to representations",
}


def is_primitive(name: str) -> bool:
    """Whether the symbol has a meaning already, so that no definition may give it another."""
    return name in PRIMITIVES or name in STANDING or name in _EVIDENT


def range_of(sort: Sort) -> str:
    """
    >>> from ands_symbolic.logic.vocabulary import MAP, M, field
    >>> range_of(MAP), range_of(field(M))
    ('the real r × (1+n) matrices', 'the smooth vector fields on R^(n+r)')
    """
    rows = _size(sort.rows)
    space = "R" if rows == "1" else f"R^{rows}"
    if not sort.is_matrix:
        return _RANGES[sort.name].format(space=space, size="+".join(sort.rows))
    if sort.columns != ("1",):
        return f"the real {rows} × {_size(sort.columns)} matrices"
    return "the real numbers" if rows == "1" else space


def ranges(fixed: Iterable[Variable], claims: Iterable[Term]) -> dict[str, str]:
    """What each letter of the claims ranges over, under the letter as it is shown."""
    parts = (part for claim in claims for term in spelled_out(claim) for part in subterms(term))
    bound = (v for part in parts if isinstance(part, Quantified) for v in part.variables)
    return {text(variable): range_of(variable.sort) for variable in (*fixed, *bound)}


def standing(terms: Sequence[Term]) -> tuple[str, ...]:
    """The standing hypotheses that bear on these formulas. That on n always does."""
    names = {"n", *(name for term in terms for name, _ in mentioned(term))}
    if any(depends_on_r(part) for term in terms for part in spelled_out(term)):
        names.add(SIZE)
    return tuple(words for name, words in STANDING.items() if name in names)


def _size(size: Size) -> str:
    return f"({'+'.join(size)})" if size[1:] else "".join(size)
