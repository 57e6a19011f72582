"""Terms as LaTeX and as terminal text. The text is derived from the LaTeX, so they agree."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .reading import expression, variables
from .sizes import depends_on_r, under_some_r
from .terms import (
    BOOL,
    Apply,
    Number,
    Quantified,
    Term,
    Variable,
    both,
    conjuncts,
    implies,
    match,
    substitute,
)
from .vocabulary import NOTATIONS, SYMBOLS, own_symbol

_SIGNS = {
    "alpha": "α", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "eta": "η",
    "theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "pi": "π",
    "rho": "ρ", "sigma": "σ", "tau": "τ", "varphi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω",
    "Lambda": "Λ", "Sigma": "Σ", "Phi": "Φ", "in": "∈", "ne": "≠", "le": "≤", "ge": "≥",
    "lt": "<", "gt": ">", "prec": "≺", "perp": "⊥", "circ": "∘", "cdot": "·", "top": "T",
    "Rightarrow": "⇒", "Leftrightarrow": "⇔", "exp": "exp", "tanh": "tanh",
}  # fmt: skip
_PLAIN = {
    r" \\ ": "; ",
    r"\forall ": "∀", r"\exists ": "∃", r"\pm ": "±", r"\Vert ": "‖", r"\,": " ", r"\ ": " ",
    r",\dots,": "..", r"\begin{pmatrix}": "(", r"\end{pmatrix}": ")", " & ": " | ",
    r"\lbrace ": "⦃", r"\rbrace ": "⦄", "^{*}": "*", "^{-1}": "⁻¹", r"\sum": "Σ",
}  # fmt: skip
_ACCENTS = {"overline": "\u0304", "tilde": "\u0303", "hat": "\u0302"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

_QUANTIFIER, _ARROW, _CONNECTIVE, _RELATION, _SUM, _PRODUCT, _ATOM = range(7)
_INFIX = {
    "iff": (r" \Leftrightarrow ", _ARROW), "implies": (r" \Rightarrow ", _ARROW),
    "and": (r"\text{ and }", _CONNECTIVE), "or": (r"\text{ or }", _CONNECTIVE),
    "=": (" = ", _RELATION), "!=": (r" \ne ", _RELATION), "<": (r" \lt ", _RELATION),
    "<=": (r" \le ", _RELATION), ">": (r" \gt ", _RELATION), ">=": (r" \ge ", _RELATION),
    "+": (" + ", _SUM), "-": (" - ", _SUM), "*": (r"\,", _PRODUCT), "@": (r"\,", _PRODUCT),
    "/": ("/", _PRODUCT),
}  # fmt: skip
_FIXED = {
    "g": ("g(#1)", _ATOM),
    "tanh": (r"\tanh(#1)", _ATOM),
    "transpose": (r"#1^{\top}", _ATOM),
    "true": (r"\text{true}", _ATOM),
    "false": (r"\text{a contradiction}", _ATOM),
    "not": (r"\text{not }(#1)", _RELATION),
    "upto": (r"#1 \in \lbrace 1,\dots,#2\rbrace ", _RELATION),
    "if": (r"(#2\text{ if }#1\text{, else }#3)", _ATOM),
}


def latex(term: Term) -> str:
    return _shown(term)[0]


def text(term: Term) -> str:
    """
    >>> text(expression("forall(x, X(mu, x) == -x / tau + bias(mu))"))
    '∀x: X_μ(x) = -x/τ + w₀(μ)'
    """
    return plain(latex(term))


def plain(written: str) -> str:
    """LaTeX of the kind that ``latex`` writes, as terminal text."""
    for old, new in _PLAIN.items():
        written = written.replace(old, new)
    written = re.sub(r"\\([A-Za-z]+)", lambda m: _SIGNS.get(m[1], m[0]), written)
    count = 1
    while count:
        written, count = re.subn(r"(\\[a-z]+|[_^])\{([^{}]*)\}", _ungrouped, written)
    return written.replace("⦃", "{").replace("⦄", "}").replace("{}", "")


def _ungrouped(found: re.Match[str]) -> str:
    command, inside = found[1].lstrip("\\"), found[2]
    if command in _ACCENTS:
        return inside[0] + _ACCENTS[command] + inside[1:]
    if command == "_" and inside.isdecimal():
        return inside.translate(_SUBSCRIPTS)
    if command in ("_", "^"):
        short = len(inside) == 1 or (command == "^" and inside.isalpha())
        return command + (inside if short else f"⦃{inside}⦄")
    return inside


def _within(term: Term, level: int) -> str:
    written, own = _shown(term)
    return written if own >= level else f"({written})"


def _operand(term: Term, level: int) -> str:
    """After an arithmetic sign, a leading minus needs brackets."""
    return _within(term, _ATOM if level > _SUM and latex(term).startswith("-") else level)


def _shown(term: Term) -> tuple[str, int]:
    """The LaTeX, and how tightly it binds."""
    match term:
        case Variable(name):
            return _letter(name), _ATOM
        case Number(value):
            return str(value), _ATOM
        case Quantified():
            return _quantified(term), _QUANTIFIER
    if found := under_some_r(term):
        return _for_some_r(*found, term.args), _QUANTIFIER
    for names, meaning, template in NOTATIONS.values():
        holes = variables(names)
        if values := match(expression(meaning), term, holes):
            return _filled(template, [values[hole] for hole in holes]), _ATOM
    match term.head, term.args:
        case "real", (inner,):
            return _shown(inner)
        case "neg", (inner,):
            return "-" + _operand(inner, _PRODUCT), _PRODUCT
        case "@", (Apply("transpose", (Apply("e", (row,)),)), whole):
            return _filled("#1[#2]", [whole, row]), _ATOM
        case "not", (Apply(head, args),) if negated := _negated(head, args):
            return _filled(negated, args), _RELATION
        case "stack" | "beside", blocks:
            between = r" \\ " if term.head == "stack" else " & "
            return rf"\begin{{pmatrix}}{between.join(map(latex, blocks))}\end{{pmatrix}}", _ATOM
        case "and", (
            Apply("<" | "<=", (_, middle)) as low,
            Apply("<" | "<=" as head, (x, high)),
        ) if x == middle:
            return latex(low) + _INFIX[head][0] + _within(high, _SUM), _RELATION
        case "power", (Apply() as base, exponent):
            return f"({latex(base)})^{{{latex(exponent)}}}", _ATOM
        case "*", (base, same) if base == same:
            return _filled("#1^{2}", [base]), _PRODUCT
        case "*" | "@", (Apply("/") as quotient, factor):
            return rf"({latex(quotient)})\,{_operand(factor, _ATOM)}", _PRODUCT
        case head, (first, *rest) if head in _INFIX:
            sign, level = _INFIX[head]
            later = (_operand(arg, level + 1) for arg in rest)
            return sign.join([_within(first, level + (level < _SUM)), *later]), level
        case head, args if head in _FIXED:
            return _filled(_FIXED[head][0], args), _FIXED[head][1]
    symbol = own_symbol(term.head) or SYMBOLS[term.head, tuple(arg.sort for arg in term.args)]
    return _filled(symbol.latex, term.args), _RELATION if term.sort == BOOL else _ATOM


def _for_some_r(names: Sequence[Variable], body: Term, values: Sequence[Term]) -> str:
    """A value that depends on the r at hand stays outside, where the new r cannot capture it."""
    given = dict(zip(names, values, strict=True))
    if any(map(depends_on_r, values)):
        settings = r",\ ".join(f"{latex(name)} := {latex(value)}" for name, value in given.items())
        return rf"(\exists r \ge 0:\ {latex(body)})\text{{ at }}({settings})"
    return rf"\exists r \ge 0:\ {latex(substitute(body, given))}"


def _negated(head: str, args: Sequence[Term]) -> str | None:
    """For a symbol that reads 'x is y', the template that reads 'x is not y'."""
    symbol = SYMBOLS.get((head, tuple(arg.sort for arg in args)))
    if symbol and symbol.latex.startswith(r"#1\text{ is "):
        return symbol.latex.replace(" is ", " is not ", 1)
    return None


def _filled(template: str, args: Sequence[Term]) -> str:
    def filling(hole: re.Match[str]) -> str:
        arg, after = args[int(hole[1]) - 1], template[hole.end() : hole.end() + 1]
        if after and after in "^_'([!":
            written = _within(arg, _ATOM)
            return f"{written}{{}}" if after in "^_'" and written.endswith("}") else written
        after_sign = template[: hole.start()].endswith(("pm ", "+"))
        return _within(arg, _ATOM) if after_sign else latex(arg)

    return re.sub(r"#(\d)", filling, template)


def _letter(name: str) -> str:
    stem = name.rstrip("0123456789'")
    digits = name[len(stem) :].rstrip("'")
    special = {"lam": r"\lambda", "Wstar": "W^{*}"}
    shown = special.get(stem, rf"\{stem}" if stem in _SIGNS else stem)
    return shown + (f"_{{{digits}}}" if digits else "") + "'" * name.count("'")


def _quantified(term: Quantified) -> str:
    """A condition such as k ∈ {1..r} moves up beside its variable."""
    conditions: list[Term] = []
    body = term.body
    if term.head == "exists":
        *conditions, body = conjuncts(body)
    elif isinstance(body, Apply) and body.head == "implies":
        conditions, body = conjuncts(body.args[0]), body.args[1]
    binders = []
    for variable in term.variables:
        first = conditions[0] if conditions else None
        ranged = isinstance(first, Apply) and first.head in ("upto", "in", ">", ">=")
        ranged = ranged and isinstance(first, Apply) and first.args[0] == variable
        binders.append(latex(conditions.pop(0) if ranged else variable))
    rest = both([*conditions, body]) if term.head == "exists" else implies(conditions, body)
    between = r",\ "
    return rf"\{term.head} {between.join(binders)}:\ {latex(rest)}"
