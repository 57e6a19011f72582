"""A normal form for block matrices whose sizes are symbolic.

Each block is a linear combination of words in unknown matrices, with coefficients from ``exact``.
Only laws that hold at every size are used: those of sums, products, transposes and blocks; that g
and tanh act entry by entry; that tanh is odd; and that a signed permutation P has PᵀP = PPᵀ = I
and tanh(Pv) = P tanh(v). Any other symbol is an unknown function of its arguments.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeAlias

from ..exact.decide import vanishes
from ..exact.functions import exp, tanh
from ..exact.real import ONE, ZERO, Scalar, parameter
from .terms import Apply, Malformed, Number, Term
from .vocabulary import BLOCKS


@dataclass(frozen=True)
class UnknownMatrix:
    """An unknown matrix of one block."""

    key: Hashable
    rows: str
    columns: str
    transposed: bool = False
    signed_permutation: bool = False

    def transpose(self) -> UnknownMatrix:
        return replace(self, rows=self.columns, columns=self.rows, transposed=not self.transposed)


Word: TypeAlias = tuple[UnknownMatrix, ...]
Block: TypeAlias = dict[Word, Scalar]
"""The empty word is the identity, so a number c is ``{(): c}``."""
Blocks: TypeAlias = list[list[Block]]


class NormalForms:
    """Normal forms under some equations. ``nonzero`` says which terms may divide."""

    def __init__(self, nonzero: Callable[[Term], bool]) -> None:
        self._nonzero = nonzero
        self._numbers: dict[Hashable, Scalar] = {}
        self._odd_arguments: set[Hashable] = set()
        self._equations: dict[Hashable, tuple[Term, int, int]] = {}

    def assume(self, left: Term, right: Term) -> None:
        """From now on write ``right`` for ``left``, in each block where that is one unknown."""
        blocks = self.of(left)
        keys = {number: key for key, number in self._numbers.items()}
        for i, row in enumerate(blocks):
            for j, block in enumerate(row):
                match list(block.items()):
                    case [((), number)] if number in keys and left.sort.rows[i] == "1":
                        self._equations[keys[number]] = right, i, j
                    case [((factor,), c)] if c == ONE and not factor.transposed:
                        self._equations[factor.key] = right, i, j

    def is_zero(self, term: Term) -> bool:
        """True is a proof. False only means that these laws do not show it."""
        return all(vanishes(c) for row in self.of(term) for block in row for c in block.values())

    def of(self, term: Term) -> Blocks:
        if isinstance(term, Number):
            number: Block = {(): ONE * term.value} if term.value else {}
            return [[number for _ in term.sort.columns] for _ in term.sort.rows]
        if isinstance(term, Apply) and (blocks := self._operation(term)) is not None:
            return blocks
        key = self._name(term)
        signed = isinstance(term, Apply) and term.head == "matrix"
        return [
            [
                self._unknown(UnknownMatrix((key, i, j), rows, columns, signed_permutation=signed))
                for j, columns in enumerate(term.sort.columns)
            ]
            for i, rows in enumerate(term.sort.rows)
        ]

    def _operation(self, term: Apply) -> Blocks | None:
        match term.head, term.args:
            case "+" | "-", (a, b):
                sign = ONE if term.head == "+" else -ONE
                rows = zip(self.of(a), _scaled(sign, self.of(b)), strict=True)
                return [[_sum(pair) for pair in zip(*row, strict=True)] for row in rows]
            case "neg", (a,):
                return _scaled(-ONE, self.of(a))
            case "*", (a, b):
                return _scaled(self._number(a), self.of(b))
            case "/", (a, b):
                if not self._nonzero(b) or vanishes(self._number(b)):
                    raise Malformed("a divisor is not known to be positive")
                return _scaled(ONE / self._number(b), self.of(a))
            case "@", (a, b):
                columns = list(zip(*self.of(b), strict=True))
                return [[_sum(map(self._times, row, c)) for c in columns] for row in self.of(a)]
            case "transpose", (a,):
                return [list(map(_transposed, c)) for c in zip(*self.of(a), strict=True)]
            case "stack", parts:
                return [row for part in parts for row in self.of(part)]
            case "beside", parts:
                sides = zip(*map(self.of, parts), strict=True)
                return [[block for row in side for block in row] for side in sides]
            case "exp", (a,):
                return [[{(): exp(self._number(a))}]]
            case "g" | "tanh", (a,):
                entrywise = self._tanh if term.head == "tanh" else self._g
                blocks = zip(self.of(a), a.sort.rows, strict=True)
                return [[entrywise(block, size)] for [block], size in blocks]
            case head, (a,) if (head, a.sort) in BLOCKS:
                down, across = BLOCKS[head, a.sort]
                return [row[across] for row in self.of(a)[down]]
        return None

    def _number(self, term: Term) -> Scalar:
        return self.of(term)[0][0].get((), ZERO)

    def _name(self, term: Term) -> Hashable:
        """Equal for two terms only if they are the same function of equal arguments."""
        if not isinstance(term, Apply):
            return term
        return term.head, *(
            (arg.sort, tuple(_frozen(block) for row in self.of(arg) for block in row))
            if arg.sort.is_matrix
            else self._name(arg)
            for arg in term.args
        )

    def _unknown(self, factor: UnknownMatrix) -> Block:
        if factor.key in self._equations:
            # Set aside while its right side is worked out, so that x = x + y cannot loop.
            right, i, j = equation = self._equations.pop(factor.key)
            block = self.of(right)[i][j]
            self._equations[factor.key] = equation
            return block
        if factor.rows == factor.columns == "1":
            return {(): self._numbers.setdefault(factor.key, parameter(f"s{len(self._numbers)}"))}
        return {(factor,): ONE}

    def _times(self, left: Block, right: Block) -> Block:
        return _sum(
            _multiple(c * d, self._word(u + v))
            for (u, c), (v, d) in product(left.items(), right.items())
        )

    def _word(self, word: Word) -> Block:
        """With each PᵀP cancelled, and each stretch from size 1 to size 1 taken out as a number."""
        for k in range(len(word) - 1):
            if word[k].signed_permutation and word[k + 1] == word[k].transpose():
                return self._word(word[:k] + word[k + 2 :])
        start = None
        for k, factor in enumerate(word):
            start = k if factor.rows == "1" else start
            if start is not None and factor.columns == "1":
                number = self._unknown(UnknownMatrix(word[start : k + 1], "1", "1")).get((), ZERO)
                return _multiple(number, self._word(word[:start] + word[k + 1 :]))
        return {word: ONE}

    def _g(self, block: Block, size: str) -> Block:
        return self._unknown(UnknownMatrix(("g", size, _frozen(block)), size, "1"))

    def _tanh(self, block: Block, size: str) -> Block:
        if size == "1" or not block:
            return _multiple(tanh(block.get((), ZERO)), {(): ONE})
        first, *others = {word[0] for word in block}
        if first.signed_permutation and not others:
            inner = self._tanh({word[1:]: c for word, c in block.items()}, size)
            return self._times({(first,): ONE}, inner)
        # Of v and -v, whichever came first names the unknown.
        sign = -ONE if _frozen(_multiple(-ONE, block)) in self._odd_arguments else ONE
        argument = _frozen(_multiple(sign, block))
        self._odd_arguments.add(argument)
        return _multiple(sign, self._unknown(UnknownMatrix(("tanh", size, argument), size, "1")))


def _frozen(block: Block) -> Hashable:
    return frozenset(block.items())


def _multiple(c: Scalar, block: Block) -> Block:
    return {word: c * d for word, d in block.items()} if c != ZERO else {}


def _scaled(c: Scalar, blocks: Blocks) -> Blocks:
    return [[_multiple(c, block) for block in row] for row in blocks]


def _transposed(block: Block) -> Block:
    return {tuple(f.transpose() for f in reversed(word)): c for word, c in block.items()}


def _sum(blocks: Iterable[Block]) -> Block:
    result: Block = {}
    for block in blocks:
        for word, c in block.items():
            result[word] = result.get(word, ZERO) + c
    return {word: c for word, c in result.items() if c != ZERO}
