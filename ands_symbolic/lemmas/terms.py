"""The kernel's terms as the text that the kernel reads, and as the author would recognise them."""

from __future__ import annotations

from collections.abc import Mapping

from ..logic import display
from ..logic.claims import Formula
from ..logic.terms import Apply, Number, Quantified, Sort, Term, Variable
from ..logic.vocabulary import LETTERS, STATE, own_symbol

LETTER_OF: dict[Sort, str] = {sort: letter for letter, sort in reversed(LETTERS.items())}
"""One of the kernel's letters for each sort. Digits after it make as many variables as needed."""

_INFIX = {sign: sign for sign in ("+", "-", "*", "/", "@", "!=", "<", "<=", ">", ">=", "and", "or")}
_INFIX["="] = "=="


def source(term: Term) -> str:
    """
    >>> source(Formula("forall(k in units(mu), -w(mu, k) != 0)").term)
    'forall(k, implies((k in upto(size(hidden(mu)))), ((-weight(hidden(mu), k)) != 0)))'
    """
    match term:
        case Variable(name):
            return name
        case Number(value, sort):
            return "origin" if sort == STATE else str(value)
        case Quantified(head, variables, body):
            return f"{head}({', '.join(v.name for v in variables)}, {source(body)})"
    parts = [source(part) for part in term.args]
    match term.head, parts:
        case "true" | "false", _:
            return term.head.title()
        case "real", [inner]:
            return inner
        case "neg" | "not", [inner]:
            return f"(-{inner})" if term.head == "neg" else f"(not {inner})"
        case "upto", [k, last]:
            return f"({k} in upto({last}))"
        case "in", [point, where]:
            return f"({point} in {where})"
        case "if", [test, yes, no]:
            return f"({yes} if {test} else {no})"
        case "at", [function, point]:
            return f"{function}({point})"
        case head, _ if head in _INFIX:
            return "(" + f" {_INFIX[head]} ".join(parts) + ")"
    return f"{term.head}({', '.join(parts)})" if parts or own_symbol(term.head) else term.head


def claimed(term: Term) -> Formula:
    return Formula(source(term))


def shown(term: Term, letters: Mapping[Variable, str]) -> str:
    """As text, in the author's letters."""
    return display.text(renamed(term, letters))


def renamed(term: Term, letters: Mapping[Variable, str]) -> Term:
    """With these names for its variables, bound ones too. Where two share one, only for showing."""

    def lettered(variable: Variable) -> Variable:
        return Variable(letters.get(variable, variable.name), variable.sort)

    def throughout(part: Term) -> Term:
        match part:
            case Variable():
                return lettered(part)
            case Apply(head, args, sort):
                return Apply(head, tuple(map(throughout, args)), sort)
            case Quantified(head, variables, body):
                return Quantified(head, tuple(map(lettered, variables)), throughout(body))
        return part

    return throughout(term)
