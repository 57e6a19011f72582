"""Exports of ``member``.

Equation (3.8) says that A·S is the hidden rows of W, where S is the row (1/τ, 0, ..., 0) above the
visible rows of W.
"""

from __future__ import annotations

from dataclasses import dataclass

from ....exact.decide import is_zero
from ....exact.limits import QUICK_BITS
from ....exact.linear import is_rational, matrix_product, solve
from ....exact.reading import Reader
from ....exact.real import ONE, UNIT, ZERO, Real, Scalar, dot, parameters
from ....exact.vectors import Matrix, Vector, transposed
from ....model.leak import diagonal
from ....model.pair import Pair
from ....model.representation import Representation
from ....model.result import Json
from ....runtime.errors import Undecided
from ...models import at_values, network_or_pair, representation
from ..paragraph import Paragraph, number, vector
from ..rocq_file import RocqFile
from ..script import Script


@dataclass(frozen=True)
class _Equation:
    """Equation (3.8) for one network, and the evidence on it."""

    model: Representation | Pair
    """As in the certificate, with its parameters."""
    n: int
    leak: Scalar
    w: Matrix
    a: Matrix = ()
    directions: Matrix | None = None
    """With them, the claim is about all the A that solve it."""
    obstruction: Vector = ()

    @property
    def system(self) -> Matrix:
        return ((self.leak, *[ZERO] * len(self.w)), *self.w[: self.n])

    @property
    def factors(self) -> tuple[Matrix, ...]:
        return self.w, self.a, self.directions or (), (self.obstruction, (self.leak,))

    def basis_proof(self) -> tuple[Matrix, Matrix]:
        """T and U with D·T = I and T·D + S·U = I, where D has the directions as its rows.

        By the first they are independent. By the second, any v with v·S = 0 is (v·T)·D.
        """
        d, size = self.directions or (), self.n + 1
        t = _solved(d, diagonal([ONE] * len(d))) if d else ((),) * size
        spanned = matrix_product(t, d) if d else diagonal([ZERO] * size)
        rest = tuple(
            tuple((ONE if i == j else ZERO) - x for j, x in enumerate(row))
            for i, row in enumerate(spanned)
        )
        return t, _solved(self.system, rest)


def _solved(left: Matrix, right: Matrix) -> Matrix:
    """The columns with the fewest parameters come first, since a pivot must not be able to be 0."""
    columns = transposed(left)
    order = sorted(range(len(columns)), key=lambda j: sum(bool(parameters(x)) for x in columns[j]))
    solution = solve([[row[j] for j in order] for row in left], right)
    if solution is None:
        raise Undecided("the directions are not shown to be a basis")
    rows = dict(zip(order, map(tuple, solution), strict=True))
    return tuple(rows[j] for j in range(len(columns)))


def _equation(certificate: Json) -> _Equation:
    purpose = "equation (3.8)"
    if "visible" in certificate:
        model, n, reader = representation(certificate["model"]), certificate["visible"], Reader()
        network = at_values(model, certificate)
        known = (model, n, network.leak(purpose), network.rows)
        if certificate["verdict"] == "refuted":
            return _Equation(*known, obstruction=reader.vector(certificate["obstruction"], "v"))
        a, directions = (reader.matrix(certificate[key], key) for key in ("A", "directions"))
        return _Equation(*known, a, directions)
    given = network_or_pair(certificate["model"])
    if isinstance(given, Representation):
        return _Equation(given, given.n, given.leak(purpose), given.lifted_rows(), given.a)
    pair = at_values(given, certificate)
    return _Equation(given, pair.n, pair.network.leak(purpose), pair.network.rows, pair.a or ())


def python(certificate: Json, script: Script) -> None:
    e = _equation(certificate)
    script.multiplies(*e.factors)
    script.explain("Equation (3.8) says that A S is the hidden rows of W. The leak is 1/tau.")
    script.matrix("W", e.w)
    script.add(f"n, leak = {e.n}, {script.scalar(e.leak)}")
    script.add("S, hidden = [[leak] + [0] * len(W), *W[:n]], W[n:]")
    if certificate["verdict"] == "refuted":
        script.takes_signs([*e.w, *e.a, e.obstruction, [e.leak]])
    if e.obstruction:
        script.explain("S v = 0, so A S v = 0 for every A. But the hidden rows do not send v to 0.")
        script.add(f"v = {script.vector(e.obstruction)}")
        script.require("all(is_zero(dot(row, v)) for row in S)", "S v may not be 0")
        script.require("is_nonzero([dot(row, v) for row in hidden])", "v may be no obstruction")
        return
    script.matrix("A", e.a)
    if certificate["verdict"] == "refuted":
        i, j = certificate["entry"]
        script.add(f"gap = hidden[{i - 1 - e.n}][{j}] - times(A[{i - 1 - e.n}], S)[{j}]")
        script.require("is_nonzero([gap])", f"the entry w[{i},{j}] may satisfy (3.8)")
        return
    script.add("pairs = zip(A, hidden, strict=True)")
    script.require("all(equal(times(a, S), w) for a, w in pairs)", "(3.8) does not hold")
    if e.directions is not None:
        t, u = e.basis_proof()
        script.explain(
            "To each row of A one may add any v with v S = 0. The rows of D are a basis of these: "
            "D S = 0; D T = I, so they are independent; and T D + S U = I, so v = (v T) D."
        )
        for name, rows in (("D", e.directions), ("T", t), ("U", u)):
            script.matrix(name, rows)
        script.needs_bounds |= any(isinstance(x, Real) and x.den != UNIT for r in t + u for x in r)
        script.require("is_defined(T + U)", "T or U may be undefined")
        script.add(
            "for k, d in enumerate(D):",
            '    require(all(map(is_zero, times(d, S))), "D S is not 0")',
            '    require(equal(times(d, T), [int(j == k) for j in range(len(D))]), "D T is not I")',
            "for k in range(n + 1):",
            "    row = times(T[k] + S[k], D + U)",
            '    require(equal(row, [int(j == k) for j in range(n + 1)]), "T D + S U is not I")',
        )
        script.require(f"len(A) * len(D) == {certificate['free']}", "the dimension is another")


def rocq(certificate: Json, file: RocqFile) -> None:
    e = _equation(certificate)
    file.multiplies(*e.factors)
    file.matrix("W", e.w)
    file.add(f"Definition leak : R := {file.scalar(e.leak)}.")
    member = f"in_M {e.n} leak W"
    if e.obstruction:
        for row in e.system:
            file.require_identity(row, e.obstruction)
        gaps = [dot(row, e.obstruction) for row in e.w[e.n :]]
        k = next(k for k, gap in enumerate(gaps) if not is_zero(gap))
        file.takes_signs([gaps[k]])
        file.theorem(
            "no_A",
            f"forall rows, ~ {member} rows",
            f"intros rows H%(obstruction {file.vector(e.obstruction)}).",
            f"- do {k} apply proj2 in H. apply proj1 in H. revert H. expand.",
            "  match goal with |- ?e = 0 -> False => change (e <> 0) end. compare.",
            "- unfold leak, W. expand. entrywise; algebra.",
        )
        return
    file.matrix("hidden", e.a)
    if certificate["verdict"] == "refuted":
        i, j = certificate["entry"]
        k = i - 1 - e.n
        file.takes_signs([e.w[i - 1][j] - matrix_product(e.a, e.system)[k][j]])
        file.bits = file.bits or QUICK_BITS * (not is_rational([*e.system, e.a[k], e.w[i - 1]]))
        file.theorem(
            "not_member",
            f"~ {member} hidden",
            f"intros E%(f_equal (fun rows => nth {j} (nth {k} rows []) 0)). revert E.",
            "apply Rminus_not_eq. unfold leak, W, hidden. expand. compare.",
        )
        return
    file.assume(e.model.assumptions)
    _require_product(file, e.a, e.system, e.w[e.n :])
    file.libraries.append("Products")
    proof = "unfold leak, W, hidden. multiply all_relations; algebra."
    file.theorem("is_member", f"{member} hidden", proof)
    if e.directions is not None:
        _rocq_basis(e, e.directions, file)


def _require_product(file: RocqFile, left: Matrix, right: Matrix, product: Matrix) -> None:
    columns = transposed(right)
    for row, wanted in zip(left, product, strict=True):
        for column, entry in zip(columns, wanted, strict=True):
            file.require_identity((*row, entry), (*column, -ONE))


def _rocq_basis(e: _Equation, d: Matrix, file: RocqFile) -> None:
    t, u = e.basis_proof()
    count, size, width = len(d), e.n + 1, len(e.w) + 1
    beside = tuple(p + q for p, q in zip(t, e.system, strict=True))
    _require_product(file, d, e.system, ((ZERO,) * width,) * count)
    _require_product(file, d, t, diagonal([ONE] * count))
    _require_product(file, beside, d + u, diagonal([ONE] * size))
    for name, rows in (("directions", d), ("T", t), ("U", u)):
        file.matrix(name, rows)
    (v, each_v), (c, each_c) = file.variables("v", size), file.variables("c", count)
    row, weights = file.vector(v), file.vector(c)
    image = f"times {width} {row} (system {e.n} leak W)"
    spanned = f"times {size} {weights} directions"
    finish = "unfold leak, W, directions, T, U; expand; entrywise; algebra"
    witnesses = ", ".join(f"(nth {k} (times {count} {row} T) 0)" for k in range(count)) or "tt"
    file.add("(** What may be added to a row of A is exactly a combination of the directions. *)")
    file.theorem(
        "directions_span",
        f"forall {each_v}, {image} = repeat 0 {width} <->\n  exists {each_c}, {row} = {spanned}",
        "intros. split.",
        f"- intro H. exists {witnesses}.",
        f"  transitivity (added (times {size} (times {count} {row} T) directions)",
        f"    (times {size} ({image}) U)); [|rewrite H]; clear H; {finish}.",
        f"- intros H. do {count or 1} destruct H as [? H]. rewrite H. clear H. {finish}.",
    )
    file.theorem(
        "directions_independent",
        f"forall {each_c}, {spanned} = repeat 0 {size} -> {weights} = repeat 0 {count}",
        f"intros {' '.join(map(file.scalar, c)) or '_'} H.",
        f"transitivity (times {count} ({spanned}) T); [|rewrite H]; clear H; {finish}.",
    )


def latex(certificate: Json, paragraph: Paragraph) -> None:
    e = _equation(certificate)
    space = f"$M_{{{len(e.w) - e.n}}}^{{{e.n}}}$"
    paragraph.scope(certificate, e.model.parameters, e.model.assumptions)
    paragraph.say(
        f"Consider the network with $n = {e.n}$ visible units, the leak rate ${number(e.leak)}$",
        "and, biases first, the weights",
    )
    paragraph.matrices(W=e.w)
    paragraph.say(
        f"Let $S$ be the row $({number(e.leak)}, 0, \\dots, 0)$ above the first $n$ rows of $W$.",
        f"By equation~(3.8) of Kimura's thesis, $(W, A)$ lies in {space} exactly when $AS$ equals",
        "the other rows of $W$.",
    )
    if e.obstruction:
        paragraph.say(
            f"No $A$ achieves this: $S$ sends the column {vector(e.obstruction)} to $0$,",
            "and those rows do not.",
        )
        return
    paragraph.say("For")
    paragraph.matrices(A=e.a)
    if certificate["verdict"] == "refuted":
        i, j = certificate["entry"]
        needed = matrix_product(e.a, e.system)[i - 1 - e.n][j]
        paragraph.say(
            f"it fails: it needs ${number(needed)}$ for $w_{{{i},{j}}}$,",
            f"which is ${number(e.w[i - 1][j])}$. So the pair does not lie in {space}.",
        )
        return
    paragraph.say(f"it holds entry by entry, so the pair lies in {space}.")
    if e.directions:
        paragraph.say(
            f"The rows $v$ with $vS = 0$ have the basis {', '.join(map(vector, e.directions))},",
            f"so all such $A$ form an affine space of dimension ${certificate['free']}$.",
        )
    elif e.directions is not None:
        paragraph.say("The rows of $S$ are independent, so no other $A$ does this.")
