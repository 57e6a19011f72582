"""Numbers and networks as the tutor shows them, and lists as students type them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...exact.decide import accurate
from ...exact.reading import Reader
from ...exact.real import Real, Scalar, parameter
from ...exact.syntax import parse
from ...exact.tokens import split_commas
from ...exact.vectors import Vector
from ...exact.writing import brief
from ...model.display import affine
from ...model.representation import Representation
from ...runtime.errors import BadInput

NOTHING = re.compile(r"none|nothing|no|-|\{ *\}|∅", re.IGNORECASE)
_GREEK = {"τ": "tau", "ρ": "rho", "ε": "eps", "epsilon": "eps", "δ": "delta"}
_PLAIN = re.compile(r"[-+−]?[\d./]+")
_BEFORE_A_NAME = re.compile(r"(?<=[\w)]) +(?=[^\W\d]\w* *=)")


def tidy(written: str) -> str:
    """
    >>> tidy("2*tanh(3*x) + 1/2*x")
    '2 tanh(3x) + 1/2*x'
    """
    return re.sub(r"(?<![/^\w.])(\d+)\*(?:(?=[a-z]\b)|(?=(tanh)))", _juxtaposed, written)


def _juxtaposed(found: re.Match[str]) -> str:
    return found[1] + " " * bool(found[2])


def value(x: Scalar) -> str:
    """A number exactly if it is rational, and otherwise to a few digits."""
    return f"about {accurate(x).str(5, radius=False)}" if isinstance(x, Real) else brief(x)


def vector(entries: Sequence[Scalar]) -> str:
    written = ", ".join(map(brief, entries))
    return f"({written})" if len(entries) > 1 else written


def argument(mu: Representation, k: int) -> str:
    return tidy(affine(mu.a[k - 1], mu.states))


def unit(mu: Representation, k: int) -> str:
    """The term of hidden unit k, with its weight written out even if that is 0 or 1."""
    weight = vector(mu.outgoing[k - 1])
    return f"{weight}{'*' if '/' in weight else ' '}tanh({argument(mu, k)})"


def visible_part(mu: Representation) -> list[str]:
    """The equations, with the hidden units left to ``units``."""
    sides = mu.replace(w=mu.w[: mu.n + 1], a=()).equations()
    return [tidy(side) + " + hidden units" * bool(mu.r) for side in sides]


def units(mu: Representation) -> list[str]:
    return [f"[{k}] {unit(mu, k)}" for k in range(1, mu.r + 1)]


def equation(mu: Representation) -> str:
    return tidy(", ".join(mu.equations()))


def joined(items: Iterable[object], nothing: str = "none") -> str:
    *first, last = list(map(str, items)) or [nothing]
    return f"{', '.join(first)} and {last}" if first else last


def labels(answer: str, r: int) -> tuple[int, ...]:
    """Numbers of hidden units, with commas or spaces between."""
    bare = re.sub(r"\b(?:units?|and|only|k *=)|\.$", " ", answer.lower())
    words = re.findall(r"[^\s,;()\[\]{}]+", bare)
    return tuple(label(word, r) for word in words)


def label(word: str, r: int) -> int:
    if not word.isdecimal() or not 1 <= int(word) <= r:
        raise BadInput(f"{word!r:.30} is not a hidden unit; they are numbered 1 to {r}")
    return int(word)


def expression(written: str, letters: Sequence[str] = (), column: int = 1) -> Scalar:
    """A formula in these letters alone. The text is checked, so that nothing can cancel first.

    ``column`` is where it starts in the answer.
    """
    for letter in letters:  # wtanh(b) and w(1 + b) are products, since w is no function here
        written = re.sub(rf"(?<![^\W\d]){letter}(?=tanh|exp|\()", f"{letter}*", written)
    tree = parse(written, column=column)
    names: dict[str, Scalar] = {}
    for node in tree.walk():
        if node.op == "name":
            name = _GREEK.get(node.value, node.value).replace("_", "")
            if name not in letters:
                allowed = f"use only {joined(letters)}" if letters else "the answer is a number"
                product = len(name) > 1 and set(name) <= set(letters)
                advice = f"for a product write {'*'.join(name)}" if product else allowed
                raise node.error(f"{node.value:.30} has no place in this answer; {advice}")
            names[node.value] = parameter(name)
    return Reader(names=names).evaluate(tree)


def entries(answer: str, names: Sequence[str], letters: Sequence[str] = ()) -> Vector:
    """One formula for each name: in order, or as ``name = formula`` in any order.

    >>> entries("b = 2 and a = 1/2", ["a", "b"]) == entries("(0.5, 1 + 1)", ["a", "b"])
    True
    """
    written = re.sub(r";|,? +and +", ",", answer.replace(":", "=")).rstrip(".")
    left, _, rest = written.partition("=")
    if len(names) > 1 and sorted(order := _items(left, len(names))) == sorted(names):
        items = [f"{name}={item}" for name, item in zip(order, _counted(rest, names), strict=True)]
    elif "=" in written:
        items = _items(_BEFORE_A_NAME.sub(",", written), len(names))
    else:
        items = _counted(written, names)
    if "=" in written:
        items = _by_name(items, names)
    return tuple(expression(item, letters, _column(item, answer)) for item in items)


def _column(item: str, answer: str) -> int:
    """Where the item first stands in the answer as a whole value, and not as part of another."""
    starts, ends = r"(?:^|[,;=:(\[{]|\band\b)\s*", r"\s*(?:$|[,;.)\]}]|and\b|\w+ *[=:])"
    whole = re.search(rf"{starts}({re.escape(item.strip())}){ends}", answer)
    return 1 + (whole.start(1) if whole else max(answer.rfind(item.strip()), 0))


def _items(written: str, count: int) -> list[str]:
    """Spaces part plain numbers only where several are wanted: alone, ``2 -3`` is a difference."""
    written = written.strip()
    ends = written[:1] + written[-1:]
    if ends in ("[]", "{}") or (ends == "()" and len(split_commas(written)) == 1 < count):
        written = written[1:-1]
    spaced = count > 1 and all(map(_PLAIN.fullmatch, written.split()))
    return written.split() if spaced else split_commas(written)


def _counted(written: str, names: Sequence[str]) -> list[str]:
    if len(items := _items(written, len(names))) != len(names):
        wanted = f"{len(names)} values, {joined(names)}, with commas between"
        raise BadInput(f"give {wanted if names[1:] else 'one value (decimals take a point)'}")
    return items


def _by_name(items: list[str], names: Sequence[str]) -> list[str]:
    """The values in the order of the names. ``x = y = 1`` gives two of them."""
    chains = [[part.strip() for part in item.split("=")] for item in items]
    pairs = [(_GREEK.get(key, key).lower(), chain[-1]) for chain in chains for key in chain[:-1]]
    keys = [name.lower() for name in names]
    if sorted(key for key, _ in pairs) != sorted(keys) or min(map(len, chains)) < 2:
        raise BadInput(f"write {', '.join(f'{name} = ...' for name in names)}, or just values")
    return [dict(pairs)[key] for key in keys]
