"""The matrix format: a model as the thesis' Wv and A, in a dictionary that JSON can hold."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from ..exact.ambiguity import read_stored
from ..exact.conditions import Condition
from ..exact.pacing import paced
from ..exact.reading import Reader
from ..exact.vectors import Matrix, is_thin, nonzeros, row_cost, stored_in
from ..exact.writing import text
from ..model.pair import Pair, read_full_matrix
from ..model.parameters import declared_names, refuse_doubtful_names
from ..model.representation import Representation, numbered
from ..model.result import Json
from ..model.system import SmoothSystem
from ..runtime.errors import BadInput
from .equations import from_equations, to_equations

Model: TypeAlias = Representation | Pair
AnyModel: TypeAlias = Representation | Pair | SmoothSystem

FORMAT = 1
EQUATIONS_FORMAT = 2
"""That of a smooth system, which has the lines of its equation file in place of matrices."""
SPARSE_FORMAT = 3
"""Format 1, where a matrix may also be a shape and a list of its entries other than 0."""
_MOST_WRITTEN_OUT = 250_000
"""Entries of a matrix. Up to here all are written, so that every release can open the file."""
KEYS = (
    "format",
    "source",
    "tau",
    "L",
    "activation",
    "states",
    "parameters",
    "assume",
    "Wv",
    "W",
    "A",
    "h",
)
_DEFINED_WHERE = {"!=": "0/({})", ">": "0*log({})", ">=": "0*sqrt({})"}


def to_json(model: AnyModel) -> Json:
    """The model with every entry as exact text. ``from_json`` gives it back.

    >>> to_json(Representation([[0, "a", 0.5]], [[1, 2]], assume="a > 0"))["Wv"]
    [['0', 'a', '1/2']]
    """
    if isinstance(model, SmoothSystem):
        return {"format": EQUATIONS_FORMAT, "equations": to_equations(model).splitlines()}
    mu = model.network if isinstance(model, Pair) else model
    data: Json = {"format": FORMAT}
    taus = mu.taus
    if taus is None:
        data["L"] = _matrix(mu.linear)
    else:
        each = ["inf" if tau is None else text(tau) for tau in taus]
        data["tau"] = each[0] if len(set(each)) == 1 else each
    data["activation"] = mu.activation
    if model.states != numbered("x", model.n):
        data["states"] = list(model.states)
    if declared := sorted({*model.doubts(model.parameters), *{"e"} & set(model.parameters)}):
        data["parameters"] = declared
    implied = {Condition(tau, ">") for tau in taus or () if tau is not None}
    if assumed := [str(c) for c in mu.assumptions if c not in implied]:
        data["assume"] = list(dict.fromkeys(assumed))
    if isinstance(model, Representation):
        data |= {"Wv": _matrix(mu.rows), "A": _matrix(mu.a)}
    else:
        start = {"h": _written_map(model)} if model.a is None else {"A": written(model.a)}
        data |= {"W": written(mu.rows)} | start
    return data | {"format": SPARSE_FORMAT} if dict in map(type, data.values()) else data


def _matrix(rows: Matrix) -> Json | list[list[str]]:
    """Without its zeros, if it is large and has little else."""
    if not is_long_and_sparse(rows):
        return written(rows)
    numbered_rows = enumerate(paced(rows, cost=10 * row_cost(rows)))
    entries = [[i, j, text(x)] for i, row in numbered_rows for j, x in nonzeros(row)]
    return {"shape": [len(rows), len(rows[0])], "entries": entries}


def is_long_and_sparse(rows: Matrix) -> bool:
    """Whether a file lists the entries of this matrix, and not its rows."""
    size = len(rows) * len(rows[0]) if rows else 0
    return size > _MOST_WRITTEN_OUT and is_thin(size, sum(map(bool, stored_in(rows))))


def written(rows: Matrix) -> list[list[str]]:
    """A matrix with every entry as exact text."""
    return [list(map(text, row)) for row in paced(rows, cost=10 * len(rows[0]) if rows else 1)]


def from_json(data: Any) -> AnyModel:
    """The model that a dictionary in the matrix format describes.

    >>> print(from_json({"tau": 5, "W": [[0, 2]]}))
    x1' = -1/5*x1 + 2*tanh(x1)
    """
    if isinstance(data, Mapping) and "equations" in data:
        return _from_lines(data)
    _check_keys(data)
    common = {
        key: data[key] for key in ("tau", "L", "activation", "assume", "parameters") if key in data
    }
    if "Wv" in data:
        return Representation(data["Wv"], data.get("A"), states=data.get("states"), **common)
    if "A" in data or "h" in data:
        if "states" in data:
            raise BadInput('the states of a pair are x1, x2, ...; remove "states"')
        return Pair(data["W"], data.get("A"), h=data.get("h"), **common)
    reader = Reader(declared=declared_names(data.get("parameters", ())))
    rows = read_full_matrix(reader, data["W"])
    common["assume"] = [data.get("assume", ()), reader.domain]
    mu = Representation(rows, states=data.get("states"), **common)
    refuse_doubtful_names(mu, reader, () if "states" in data else numbered("x", mu.n))
    return mu


def from_stored(data: Any, original: Callable[[], Any]) -> AnyModel:
    """``from_json`` for a file. One that release 0.1 saved declares no names, and keeps them all.

    Such a file has every key that saving writes, and no whole number outside quotes.
    ``original`` gives the data with such numbers as they stand in the file.
    """

    def is_text(value: Any) -> bool:
        return all(map(is_text, value)) if isinstance(value, list) else not isinstance(value, int)

    def was_saved(*_: object) -> bool:
        has_keys = {"format", "activation"} <= set(data) and not {"tau", "L"}.isdisjoint(data)
        if (
            not has_keys
            or str(data["format"]) == str(SPARSE_FORMAT)
            or not {"source", "parameters"}.isdisjoint(data)
        ):
            return False
        return all(is_text(value) for key, value in original().items() if key != "format")

    return read_stored(lambda: from_json(data), was_saved)


def _from_lines(data: Mapping[str, Any]) -> AnyModel:
    _check_version(data, EQUATIONS_FORMAT)
    if others := sorted(set(data) - {"format", "source", "equations"}):
        raise BadInput(f'the key {others[0]!r:.40} does not go with "equations"; remove it')
    lines = data["equations"]
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise BadInput("""\"equations" must be a list of lines, such as ["x' = sin(x)"]""")
    return from_equations("\n".join(lines))


def _check_version(data: Mapping[str, Any], *expected: int) -> None:
    version = data.get("format", expected[0])
    if str(version).removesuffix(".0") not in map(str, expected):
        raise BadInput(
            f'"format" is {version!s:.20}, but this version of ands-symbolic reads format '
            f'{FORMAT}, {EQUATIONS_FORMAT} with "equations", and {SPARSE_FORMAT}; '
            "upgrade it, or correct the number"
        )


def _check_keys(data: Any) -> None:
    if not isinstance(data, Mapping):
        raise BadInput('a model is an object with keys, such as {"Wv": [[0, 2]]}')
    _check_version(data, FORMAT, SPARSE_FORMAT)
    if "kind" in data and "verdict" in data:
        raise BadInput("this is a certificate and not a model; give it to: ands check")
    if isinstance(data.get("model"), Mapping):
        raise BadInput('this is the answer of a command; write its "model" alone, with -o FILE')
    for key, value in data.items():
        if key not in KEYS:
            known = {name.lower(): name for name in KEYS}
            meant = difflib.get_close_matches(str(key)[:40].lower(), known, 1)
            hint = f'did you mean "{known[meant[0]]}"?' if meant else "remove it."
            raise BadInput(f"unknown key {key!r:.40}; {hint} The keys are {', '.join(KEYS)}")
        if value is None:
            raise BadInput(f'"{key}" is null; give it a value, or leave it out')
    if not isinstance(data.get("source", ""), str):
        raise BadInput('"source" is a remark on where the model comes from; give it as text')
    assumed = data.get("assume", [])
    if not isinstance(assumed, list | str) or not all(isinstance(c, str) for c in assumed):
        raise BadInput('"assume" must be a list of conditions, such as ["a > 0"]')
    if ("Wv" in data) == ("W" in data):
        raise BadInput('give either "Wv" (the rows of the visible units) or "W" (those of all)')
    if "Wv" in data and "h" in data:
        raise BadInput('"h" goes with the full matrix "W"; with "Wv", give "A"')


def _written_map(pair: Pair) -> list[str]:
    """h as text. Where it has lost a part of its domain (x1/x1 is 1), a zero term restores it."""
    h = list(map(text, pair.h))
    reader = Reader(declared=pair.parameters)
    reader.vector(h, "h")
    for c in pair.h_domain:
        if c not in reader.domain:
            h[0] += " + " + _DEFINED_WHERE[c.relation].format(text(c.value))
    return h
