"""From a phrase to a term of the kernel. Each letter gets a sort, declared or inferred.

This reading is the one thing here that the kernel cannot check, so results show it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction

from ..logic import vocabulary as sorts
from ..logic.meanings import range_of
from ..logic.reading import build, expression, variables
from ..logic.terms import (
    BOOL,
    INT,
    REAL,
    TRUE,
    Apply,
    Malformed,
    Number,
    Quantified,
    Sort,
    Term,
    Variable,
    both,
    conjuncts,
    forall,
    implies,
    is_larger,
    substitute,
)
from ..logic.vocabulary import FUNCTIONS, NOTATIONS, REP, SYMBOLS, Symbol
from ..runtime.budget import spend
from .inference import MAX_POWER, candidates, inferred, scopes
from .phrases import MAX_HEIGHT, NOUNS, Phrase, is_unnamed
from .terms import LETTER_OF, claimed
from .words import Unreadable

MAX_SIZE = 2_000
"""Operations in one formula, with powers and abbreviations written out."""

NOTIONS = {name: (letters, means) for name, (letters, means, _) in NOTATIONS.items()} | {
    "dead": ("mu, k", "k in units(mu) and w(mu, k) == 0"),
    "constant": ("mu, k", "k in units(mu) and slope(a(mu, k)) == 0"),
    "alive": ("mu, k", "k in units(mu) and w(mu, k) != 0"),
    "reducible": ("mu", "not irreducible(mu)"),
    "equivalent": ("mu, nu", "ands(mu) == ands(nu)"),
}
"""Words that stand for a formula or a term. An author's own definition may take one over."""
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonzero": "!=", "zero": "="}
_WHICH = "say which representation is meant, as in 'unit k of m'"
_CONSTANTS = {"n", "tau", "identity"}
_FUNCTION_LETTERS = ("sigma", "lam", "lambda", "gamma")
"""Before a bracket these are still letters. Any other name there must be a known function."""


@dataclass(frozen=True)
class Named:
    """What one of the author's letters stands for."""

    term: Term
    owner: Term | None = None
    """For a hidden unit, its representation."""


Names = Mapping[str, Named]


def variables_of(names: Names, letters: Sequence[Phrase]) -> tuple[Variable, ...]:
    terms = [names[letter.text].term for letter in letters]
    return tuple(term for term in terms if isinstance(term, Variable))


def noun_of(sort: Sort) -> str:
    if sort == BOOL:
        return "a statement"
    plain = {INT: "integer", REAL: "real number", sorts.LABELS: "integer function"}
    noun = plain.get(sort) or next((noun for noun, s in NOUNS.items() if s == sort), "")
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}" if noun else f"one of {range_of(sort)}"


class Interpreter:
    """Gives each letter that it meets a variable of its own, and remembers which."""

    def __init__(self, own: Mapping[str, Symbol]) -> None:
        self.own = dict(own)
        self.written: dict[Variable, str] = {}
        self.named: dict[Variable, Named] = {}
        self._inferred: dict[Phrase, Sort] = {}
        self._first: int | None = None
        """While a whole statement is read, the place in ``written`` of its first variable."""
        self._has_built = False
        """Whether it has spoken of a representation such as op1(m, k), which "it" could mean."""

    def variable(self, name: str, sort: Sort) -> Variable:
        new = Variable(f"{LETTER_OF[sort]}{len(self.written) + 1}", sort)
        self.written[new], self.named[new] = name, Named(new)
        return new

    def twin(self, variable: Variable) -> Variable:
        """Another variable for the same letter."""
        new = self.variable(self.written.get(variable, "#"), variable.sort)
        self.named[new] = replace(self.named.get(variable, Named(new)), term=new)
        return new

    @property
    def letters(self) -> dict[Variable, str]:
        """How each variable is shown. One without a letter gets the usual one for its sort."""
        shown = {name: name for name in self.written.values() if not is_unnamed(name)}
        for variable, name in self.written.items():
            if name not in shown:
                stem = LETTER_OF[variable.sort]
                spare = (f"{stem}{k or ''}" for k in range(len(shown) + 1))
                shown[name] = next(letter for letter in spare if letter not in shown.values())
        return {variable: shown[name] for variable, name in self.written.items()}

    def undeclared(self, phrase: Phrase, names: Names) -> list[Phrase]:
        """The letters in it that nothing has introduced."""
        found: dict[str, Phrase] = {}

        def visit(part: Phrase, bound: frozenset[str]) -> None:
            inside = part.parts
            if part.head in ("forall", "exists"):
                bound |= {letter.text for letter in inside[:-1]}
            elif part.head == "call" and inside[0].head == "name":
                is_letter = inside[0].text.rstrip("0123456789'") in _FUNCTION_LETTERS
                inside = inside if is_letter else inside[1:]
            elif part.head == "in" and inside[1].text in ("B", "C"):
                inside = inside[:1]
            elif part.head == "name" and not (part.text in bound or self._is_constant(part.text)):
                found.setdefault(part.text, replace(part, head="letter"))
            for inner in inside:
                visit(inner, bound)

        visit(phrase, frozenset(names))
        return list(found.values())

    def _is_constant(self, name: str) -> bool:
        return name in _CONSTANTS or name in self.own or name.lower() in ("true", "false")

    def read(
        self, phrase: Phrase, names: Names, letters: Sequence[Phrase] = (), sort: Sort | None = BOOL
    ) -> tuple[dict[str, Named], Term]:
        """The names with these letters added, and the term. The first reading that fits counts."""
        unsorted, before, faults = scopes(letters, phrase), dict(self.written), []
        readings: list[tuple[dict[str, Named], Term]] = []
        self._first = None if names else len(before)

        def fits(chosen: dict[Phrase, Sort]) -> bool:
            spend()
            self._inferred, self.written, self._has_built = chosen, dict(before), False
            try:
                inner = self._introduce(letters, names)
                readings.append((inner, self._of_sort(sort, phrase, inner)))
            except Unreadable as fault:
                faults.append(fault)
                return False
            return True

        choices = [self._candidates(letter.text, parts) for letter, parts in unsorted.items()]
        if (chosen := inferred(unsorted, choices, fits)) is None:
            raise max(faults, key=lambda fault: fault.start)  # That reading went furthest.
        if self._inferred is not chosen:
            fits(chosen)
        inner, term = readings[-1]
        if _height(term) > MAX_HEIGHT:
            raise Unreadable(phrase.at, f"a formula may be {MAX_HEIGHT} operations deep")
        return inner, term

    def closed(self, phrase: Phrase, names: Names, letters: Sequence[Phrase]) -> Term:
        """The formula for all values of these letters, just as the kernel will read it."""
        inner, term = self.read(phrase, names, letters)
        return claimed(forall(variables_of(inner, letters), term)).term

    def _candidates(self, name: str, parts: Sequence[Phrase]) -> list[Sort]:
        return candidates(name, parts, self._takes)

    def _takes(self, name: str) -> list[tuple[Sort, ...]]:
        if name in self.own:
            return [self.own[name].takes]
        if name in NOTIONS:
            return [tuple(v.sort for v in variables(NOTIONS[name][0]))]
        return [(REP,)] if name == "units" else [takes for n, takes in SYMBOLS if n == name]

    def _introduce(self, letters: Sequence[Phrase], names: Names) -> dict[str, Named]:
        inner, seen = dict(names), set()
        for letter in letters:
            if letter.text in seen:
                raise Unreadable(letter.at, f"{letter.text} is introduced twice")
            seen.add(letter.text)
            sort = letter.sort or self._inferred[letter]
            inner.pop(letter.text, None)
            inner[letter.text] = Named(self.variable(letter.text, sort))
        for letter in letters:
            if letter.parts:
                owner = self._of_sort(REP, letter.parts[0], inner)
                inner[letter.text] = replace(inner[letter.text], owner=owner)
        self.named |= {n.term: n for n in inner.values() if isinstance(n.term, Variable)}
        return inner

    def _of_sort(self, sort: Sort | None, phrase: Phrase, names: Names) -> Term:
        try:
            term = self._term(phrase, names)
        except Malformed as fault:
            raise Unreadable(phrase.at, str(fault)) from None
        self._has_built |= term.sort == REP and isinstance(term, Apply)
        if sort and term.sort != sort:
            raise Unreadable(phrase.at, f"expected {noun_of(sort)}, not {noun_of(term.sort)}")
        if is_larger(term, MAX_SIZE):
            raise Unreadable(phrase.at, f"written out, a formula may have {MAX_SIZE} operations")
        return term

    def _term(self, phrase: Phrase, names: Names) -> Term:
        def read(part: Phrase, sort: Sort | None = None) -> Term:
            return self._of_sort(sort, part, names)

        match phrase.head, phrase.parts:
            case "name", _:
                return self._name(phrase.text, names)
            case "number", _:
                value = Fraction(phrase.text)
                top, bottom = Number(abs(value.numerator), INT), Number(value.denominator, INT)
                if value < 0:  # Raised digits have their sign.
                    return build("neg", top)
                return top if value.denominator == 1 else build("/", top, bottom)
            case "it", _:
                return self._spoken_of(names)
            case "other", (one,):
                return self._spoken_of(names, besides=read(one, REP))
            case "that unit", _:
                return self._the_unit(names).term
            case "owner", (unit,):
                owners = [n.owner for n in names.values() if n.term == read(unit, INT) and n.owner]
                return owners[0] if owners else self._spoken_of(names)
            case "true" | "n", _:
                return TRUE if phrase.head == "true" else build("n")
            case "forall" | "exists", (*letters, body):
                inner = self._introduce(letters, names)
                new = variables_of(inner, letters)
                return Quantified(phrase.head, new, self._of_sort(BOOL, body, inner))
            case "implies", (condition, consequence):
                said = conjuncts(read(condition, BOOL))
                return implies([c for c in said if c != TRUE], read(consequence, BOOL))
            case "and", parts:
                each = [c for part in parts for c in conjuncts(read(part, BOOL)) if c != TRUE]
                return both(list(dict.fromkeys(each)))
            case "or" | "not" | "iff", parts:
                return build(phrase.head, *(read(part, BOOL) for part in parts))
            case "call", (function, *arguments):
                values = [read(argument) for argument in arguments]
                if function.head == "name" and self._is_function(function.text, values, names):
                    return self._call(function.text, values)
                return _built("at", read(function), *values)
            case "is", (subject, *owner):
                return self._is(phrase.text, subject, [read(o, REP) for o in owner], names)
            case "are" | "are not", pair:
                if any(len(takes) == 2 for takes in self._takes(phrase.text)):
                    each = [self._call(phrase.text, [read(part) for part in pair])]
                else:
                    each = [self._is(phrase.text, part, [], names) for part in pair]
                return both(each if phrase.head == "are" else [build("not", x) for x in each])
            case "a", (subject, said):
                if (thing := read(subject)).sort != INT or phrase.sort != REAL:
                    read(subject, phrase.sort)
                # Only what has a value equals itself, so "1/0 is a number" is not true.
                is_term = subject.parts or subject.text in self.own
                has_value = [build("=", thing, thing)] if is_term else []
                return both([c for c in (*has_value, read(said, BOOL)) if c != TRUE])
            case "in", (element, where):
                return self._inside(read(element), where, names)
            case "permutation" | "symmetry", (element, owner):
                return _built(phrase.head, read(element), self._count(owner, names))
            case "row", (whole, row):
                return _built("@", build("transpose", _built("e", read(row))), read(whole))
            case "^", (base, exponent):
                return _power(read(base), read(exponent))
        return _built(phrase.head, *map(read, phrase.parts))

    def _name(self, name: str, names: Names) -> Term:
        if name in names:
            return names[name].term
        if name.lower() in ("true", "false"):
            return Apply(name.lower(), (), BOOL)
        if self._is_constant(name):
            return self._call(name, [])
        raise Malformed(f"{name} has not been introduced; begin with 'Let {name} be ...'")

    def _is_function(self, name: str, values: Sequence[Term], names: Names) -> bool:
        """A letter hides a function of its name, unless the letter cannot be applied."""
        if name not in names:
            return name not in self.own or bool(self.own[name].takes)
        sort = names[name].term.sort
        applies = any(n == "at" and takes[0] == sort for n, takes in SYMBOLS)
        return not (applies or sort == sorts.AFFINE) and bool(self._takes(name))

    def _call(self, name: str, values: Sequence[Term]) -> Term:
        if name in self.own:
            return _built(self.own[name].name, *values, called=name)
        if name in NOTIONS:
            holes = variables(NOTIONS[name][0])
            if [hole.sort for hole in holes] != [value.sort for value in values]:
                raise Malformed(f"{name} takes {' and '.join(noun_of(h.sort) for h in holes)}")
            return substitute(expression(NOTIONS[name][1]), dict(zip(holes, values, strict=True)))
        if name in FUNCTIONS:
            return _built(name, *values)
        close = get_close_matches(name[:40], [*self.own, *NOTIONS, *FUNCTIONS])
        advice = f"did you mean {' or '.join(close)}?" if close else "give it a definition block"
        raise Malformed(f"{name[:40]} is not defined; {advice}")

    def _is(self, word: str, subject: Phrase, owner: list[Term], names: Names) -> Term:
        if subject.head == "it" and self._takes(word) == [(REP, INT)]:
            unit = self._the_unit(names)
            return self._call(word, [unit.owner or self._spoken_of(names), unit.term])
        if subject.head == "it" and word in _SIGNS:
            raise Malformed(f"say by its letter what is {word}")
        value = self._of_sort(None, subject, names)
        known = names[subject.text].owner if subject.text in names else None
        if owner and value.sort != INT:
            raise Malformed(f"only a unit is {word} in a representation")
        if word in _SIGNS and word not in self.own and value.sort != REP:
            if owner or known or subject.head == "that unit":
                raise Malformed(
                    f"a unit is not {word}; compare its number k, or its weights w(m, k)"
                )
            return _built(_SIGNS[word], value, Number(0, INT))
        if value.sort == INT and (REP, INT) in self._takes(word):
            return self._call(word, [owner[0] if owner else known or self._spoken_of(names), value])
        return self._call(word, [value])

    def _mentioned(self, names: Names) -> set[Named]:
        """What a pronoun could mean. In a lemma, that includes what a finished clause spoke of."""
        own = [] if self._first is None else list(self.written)[self._first :]
        return {*names.values(), *(self.named[variable] for variable in own)}

    def _the_unit(self, names: Names) -> Named:
        units = [named for named in self._mentioned(names) if named.owner]
        if len(units) != 1 or units[0] not in names.values():
            raise Malformed("say which unit is meant, as in 'unit k of m'")
        return units[0]

    def _spoken_of(self, names: Names, besides: Term | None = None) -> Term:
        """In a proof, a representation with a letter goes before one without."""
        if self._has_built and self._first is not None and besides is None:
            raise Malformed(_WHICH)
        found = {n.term for n in self._mentioned(names) if n.term.sort == REP and n.term != besides}
        if self._first is None:
            found = found & {n.term for name, n in names.items() if not is_unnamed(name)} or found
        if len(found) != 1 or found.isdisjoint(named.term for named in names.values()):
            raise Malformed(_WHICH)
        return found.pop()

    def _count(self, phrase: Phrase, names: Names) -> Term:
        """The d of {1..d}, of units(m), or the number of hidden units of a representation."""
        if phrase.head == "call" and phrase.parts[0].text in ("units", "upto"):
            if len(phrase.parts) != 2:
                raise Malformed("write units(m) or {1..d}")
            wanted = REP if phrase.parts[0].text == "units" else INT
            found = self._of_sort(wanted, phrase.parts[1], names)
        else:
            found = self._of_sort(REP, phrase, names)
        return build("size", build("hidden", found)) if found.sort == REP else found

    def _inside(self, element: Term, where: Phrase, names: Names) -> Term:
        if where.head == "call" and where.parts[0].text in ("units", "upto"):
            if element.sort != INT:
                raise Malformed(f"a unit is named by an integer, not by {noun_of(element.sort)}")
            return Apply("upto", (element, self._count(where, names)), BOOL)
        if where.text in ("B", "C") and where.text not in names:
            return _built("canonical" if where.text == "B" else "positive", element)
        return _built("in", element, self._of_sort(None, where, names))


def _height(term: Term) -> int:
    parts = (term.body,) if isinstance(term, Quantified) else getattr(term, "args", ())
    return 1 + max(map(_height, parts), default=0)


def _built(head: str, *args: Term, called: str = "") -> Term:
    if head == "at" and len(args) == 2 and args[0].sort == sorts.AFFINE:
        return _built("@", args[0], build("stack", Number(1, REAL), args[1]))
    if head == "*" and args[0].sort not in (INT, REAL):
        head, args = ("*", args[::-1]) if args[1].sort in (INT, REAL) else ("@", args)
    try:
        return build(head, *args)
    except Malformed:
        given = " and ".join(noun_of(arg.sort) for arg in args) or "nothing"
        if head == "at":
            raise Malformed(
                f"{noun_of(args[0].sort)} cannot be applied to this; write * to multiply"
            ) from None
        raise Malformed(f"{called or head} does not apply to {given}") from None


def _power(base: Term, exponent: Term) -> Term:
    match exponent:
        case Apply("neg", (Number() as count,)):
            return _built("/", Number(1, INT), _power(base, count))
        case Number(value) if value <= MAX_POWER and base.sort in (INT, REAL):
            # The base stays in its power 0, since it may be undefined.
            one = build("+", Number(1, INT), build("*", Number(0, INT), base))
            found = base if value else one if isinstance(base, Apply) else Number(1, INT)
            for _ in range(value - 1):
                found = build("*", found, base)
            return found
    if base.sort == INT and exponent.sort == INT:
        # The kernel's power is 1 where the exponent is negative, which no reader would expect.
        inverse = build("/", Number(1, INT), build("power", base, build("neg", exponent)))
        natural = build(">=", exponent, Number(0, INT))
        return build("if", natural, build("power", base, exponent), inverse)
    raise Malformed(f"a real number can be raised only to a whole number up to {MAX_POWER}")
