"""The letters and symbols that formulas are written with, and how each is shown.

As in a mathematical text, a letter always has the same sort; a digit after it makes another
variable of that sort. A symbol means only what the facts in ``proofs/theory`` say of it, except
for the operations on matrices, which ``normal`` knows.

Each sort whose objects depend on r has r among its sizes. A symbol without such a sort means the
same for every r, but for the number r itself. Giving r a value in a premise relies on both.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from .terms import BOOL, INT, REAL, Size, Sort, matrix

ONE: Size = ("1",)
N: Size = ("n",)
SIZE = "r"
R: Size = (SIZE,)
M = N + R

POINT, HIDDEN, STATE, FEATURE = matrix(N), matrix(R), matrix(M), matrix(ONE + M)
AFFINE, ROW = matrix(ONE, ONE + N), matrix(ONE, ONE + M)
WEIGHTS, TOP, MAP = matrix(M, ONE + M), matrix(N, ONE + M), matrix(R, ONE + N)
SIGNED_PERMUTATION = Sort("SignedPermutation", R)
SUM, REP, SYSTEM = Sort("Sum"), Sort("Representation"), Sort("System")
LABELS, TRANSFORMATION = Sort("IntegerFunction"), Sort("Transformation")
FAMILY, SMOOTH = Sort("Family"), Sort("SmoothMap", R)


def is_sized(sort: Sort) -> bool:
    """Whether its objects depend on r."""
    return SIZE in sort.rows + sort.columns


def curve(size: Size) -> Sort:
    """Smooth functions of time, on the whole line."""
    return Sort("Curve", size)


def field(size: Size) -> Sort:
    """Smooth vector fields."""
    return Sort("Field", size)


def subset(size: Size) -> Sort:
    return Sort("Set", size)


def index(size: Size) -> Sort:
    return Sort("Index", size)


_LETTERS = {
    INT: "k l j d N",
    REAL: "s t c B T L rho delta epsilon",
    POINT: "x y b v",
    HIDDEN: "eta",
    STATE: "p q",
    FEATURE: "z",
    AFFINE: "f",
    ROW: "omega",
    WEIGHTS: "W Wstar",
    TOP: "V",
    MAP: "A",
    matrix(M, M): "Q",
    matrix(N, N): "D M",
    matrix(N, R): "C",
    SIGNED_PERMUTATION: "P",
    index(M): "i",
    index(N): "alpha",
    curve(ONE): "chi",
    curve(N): "xi",
    curve(R): "zeta",
    curve(M): "u",
    field(N): "Y",
    field(M): "Z",
    subset(N): "K",
    subset(M): "Lambda",
    subset(ONE + M): "E",
    FAMILY: "psi",
    SMOOTH: "h",
    SUM: "S U",
    REP: "mu nu kappa",
    LABELS: "sigma lam",
    TRANSFORMATION: "gamma",
}
LETTERS = {letter: sort for sort, letters in _LETTERS.items() for letter in letters.split()}

# The rows and columns that each symbol takes, counted in blocks. Rows are (visible, hidden); the
# columns of W are (bias, visible, hidden), and those of A the first two of these.
BLOCKS: dict[tuple[str, Sort], tuple[slice, slice]] = {
    ("vis", STATE): (slice(0, 1), slice(0, 1)),
    ("hid", STATE): (slice(1, 2), slice(0, 1)),
    ("Wbar", WEIGHTS): (slice(0, 2), slice(1, 3)),
    ("Wv", WEIGHTS): (slice(0, 1), slice(0, 3)),
    ("w0v", WEIGHTS): (slice(0, 1), slice(0, 1)),
    ("Wvv", WEIGHTS): (slice(0, 1), slice(1, 2)),
    ("Wvh", WEIGHTS): (slice(0, 1), slice(2, 3)),
    ("w0h", WEIGHTS): (slice(1, 2), slice(0, 1)),
    ("Whv", WEIGHTS): (slice(1, 2), slice(1, 2)),
    ("Whh", WEIGHTS): (slice(1, 2), slice(2, 3)),
    ("a0", MAP): (slice(0, 1), slice(0, 1)),
    ("Abar", MAP): (slice(0, 1), slice(1, 2)),
    ("offset", AFFINE): (slice(0, 1), slice(0, 1)),
    ("slope", AFFINE): (slice(0, 1), slice(1, 2)),
}
"""The named parts of a block matrix: which rows and which columns of blocks."""


@dataclass(frozen=True)
class Symbol:
    """``latex`` has #1, #2, ... for the arguments. Terminal text is derived from it."""

    name: str
    takes: tuple[Sort, ...]
    gives: Sort
    latex: str


def _block(name: str, sort: Sort, latex: str) -> Symbol:
    rows, columns = BLOCKS[name, sort]
    return Symbol(name, (sort,), matrix(sort.rows[rows], sort.columns[columns]), latex)


def _in_each_dimension(size: Size) -> list[Symbol]:
    vector = matrix(size)
    return [
        Symbol("at", (curve(size), REAL), vector, "#1(#2)"),
        Symbol("velocity", (curve(size), REAL), vector, "#1'(#2)"),
        Symbol("at", (field(size), vector), vector, "#1(#2)"),
        Symbol("solves", (curve(size), field(size)), BOOL, r"#1\text{ solves }#2"),
        Symbol("e", (index(size),), vector, "e_{#1}"),
        Symbol("in", (vector, subset(size)), BOOL, r"#1 \in #2"),
    ]


# Beyond the thesis: changes of coordinates and time.
_OF_CHANGES = [
    Symbol("undoes", (matrix(N, N), matrix(N, N)), BOOL, r"#1\text{ is the inverse of }#2"),
    Symbol("iterated", (matrix(N, N), INT, POINT), POINT, r"\mathrm{iterated}_{#2}(#1, #3)"),
    Symbol("composed", (AFFINE, matrix(N, N), POINT), AFFINE, r"\mathrm{composed}(#1, #2, #3)"),
    Symbol("pruned", (SUM,), BOOL, r"#1\text{ is pruned}"),
    Symbol(
        "matches",
        (LABELS, LABELS, SUM, SUM, matrix(N, N), POINT, REAL),
        BOOL,
        r"(#1, #2)\text{ matches }#3\text{ with }#4\text{ under }(#5, #6, #7)",
    ),
]
CHANGE_SYMBOLS = frozenset((symbol.name, symbol.takes) for symbol in _OF_CHANGES)

_SYMBOLS = [
    *(symbol for size in (ONE, N, R, M, ONE + M) for symbol in _in_each_dimension(size)),
    _block("vis", STATE, "#1^{v}"),
    _block("hid", STATE, "#1^{h}"),
    _block("Wbar", WEIGHTS, r"\overline{#1}"),
    _block("Wv", WEIGHTS, "#1^{v}"),
    _block("w0v", WEIGHTS, "w_{0}^{v}(#1)"),
    _block("Wvv", WEIGHTS, "#1^{vv}"),
    _block("Wvh", WEIGHTS, "#1^{vh}"),
    _block("w0h", WEIGHTS, "w_{0}^{h}(#1)"),
    _block("Whv", WEIGHTS, "#1^{hv}"),
    _block("Whh", WEIGHTS, "#1^{hh}"),
    _block("a0", MAP, "a_{0}(#1)"),
    _block("Abar", MAP, r"\overline{#1}"),
    _block("offset", AFFINE, r"\mathrm{bias}(#1)"),
    _block("slope", AFFINE, r"\mathrm{slope}(#1)"),
    Symbol("tau", (), REAL, r"\tau"),
    Symbol("n", (), INT, "n"),
    Symbol("exp", (REAL,), REAL, r"\exp(#1)"),
    Symbol("abs", (REAL,), REAL, "|#1|"),
    Symbol("norm", (POINT,), REAL, r"\Vert #1\Vert "),
    Symbol("matrix", (SIGNED_PERMUTATION,), matrix(R, R), "#1"),
    Symbol("monomial", (INT,), curve(ONE), r"\mathrm{m}_{#1}"),
    Symbol("tanh_curve", (), curve(ONE), r"\tanh"),
    Symbol("logistic", (REAL,), REAL, r"\mathrm{logistic}(#1)"),
    # Chapters 2 and 3.
    Symbol("coordinate", (curve(M), index(M)), curve(ONE), "#1_{#2}"),
    Symbol("fence", (REAL, REAL, REAL), curve(ONE), r"\mathrm{fence}_{#1,#2,#3}"),
    Symbol("excess", (curve(N), curve(N), curve(ONE)), curve(ONE), r"\mathrm{excess}[#1, #2, #3]"),
    Symbol("one_unit", (REAL, REAL), curve(ONE), "f_{#1,#2}"),
    Symbol("tamed", (REAL,), REAL, r"\mathrm{tamed}(#1)"),
    Symbol("shortfall", (curve(ONE),), curve(ONE), r"\mathrm{shortfall}[#1]"),
    Symbol("F", (WEIGHTS,), field(M), "F_{#1}"),
    Symbol("complete", (field(M),), BOOL, r"#1\text{ is complete}"),
    Symbol(
        "solves_until", (curve(M), field(M), REAL), BOOL, r"#1\text{ solves }#2\text{ from 0 to }#3"
    ),
    Symbol("Phi", (WEIGHTS, STATE), curve(M), r"\Phi_{#1}[#2]"),
    Symbol("scaled", (curve(M), index(M), REAL), curve(ONE), "z_{#1,#2,#3}"),
    Symbol("picard", (REAL, INT), curve(ONE), "b_{#1,#2}"),
    Symbol("at", (SMOOTH, POINT), HIDDEN, "#1(#2)"),
    Symbol("at", (FAMILY, POINT), curve(N), "#1[#2]"),
    Symbol("dynamical", (FAMILY,), BOOL, r"#1\text{ is a dynamical system}"),
    Symbol("field_of", (field(N), FAMILY), BOOL, r"#1\text{ is the field of }#2"),
    Symbol("phi", (WEIGHTS, SMOOTH), FAMILY, r"\varphi_{#1,#2}"),
    Symbol("state", (WEIGHTS, SMOOTH, POINT), curve(M), "u_{#1,#2}[#3]"),
    Symbol("X", (WEIGHTS, SMOOTH), field(N), "X_{#1,#2}"),
    Symbol("affine", (MAP,), SMOOTH, "h_{#1}"),
    Symbol("member", (WEIGHTS, MAP), BOOL, r"(#1, #2) \in \mathcal{M}"),
    Symbol("lift", (TOP, MAP), WEIGHTS, r"\mathrm{lift}(#1, #2)"),
    Symbol("gap", (MAP, curve(M)), curve(R), r"\mathrm{gap}_{#1,#2}"),
    Symbol("compact", (subset(N),), BOOL, r"#1\text{ is compact}"),
    Symbol(SIZE, (), INT, "r"),
    Symbol(
        "lipschitz", (field(N), subset(N), REAL), BOOL, r"#1\text{ is }#3\text{-Lipschitz on }#2"
    ),
    Symbol("unleaked", (field(N),), field(N), "#1^{+}"),
    Symbol("output", (SUM, POINT), POINT, r"\Sigma_{g}(#1; #2)"),
    Symbol(
        "tracks",
        (SUM, FAMILY, subset(N), REAL, REAL),
        BOOL,
        r"#1\text{ tracks }#2\text{ from }#3\text{ up to time }#4\text{ within }#5",
    ),
    # Finite sums of the form c_1 tanh f_1(x) + ... + c_d tanh f_d(x).
    Symbol("size", (SUM,), INT, r"\mathrm{size}(#1)"),
    Symbol("weight", (SUM, INT), POINT, "c_{#2}(#1)"),
    Symbol("argument", (SUM, INT), AFFINE, "f_{#2}(#1)"),
    Symbol("term", (SUM, INT, POINT), POINT, r"\mathrm{term}_{#2}(#1; #3)"),
    Symbol("total", (SUM, POINT), POINT, r"\Sigma(#1; #2)"),
    Symbol("drop", (SUM, INT), SUM, r"\mathrm{drop}_{#2}(#1)"),
    Symbol("add", (SUM, INT, POINT), SUM, r"\mathrm{add}_{#2}(#1, #3)"),
    Symbol("extend", (SUM, AFFINE, POINT), SUM, r"\mathrm{extend}(#1, #2, #3)"),
    Symbol("join", (SUM, SUM), SUM, r"\mathrm{join}(#1, #2)"),
    Symbol("columns", (matrix(N, N),), SUM, r"\mathrm{columns}(#1)"),
    Symbol("columns", (matrix(N, R), MAP), SUM, r"\mathrm{columns}(#1, #2)"),
    Symbol("alike", (AFFINE, AFFINE), BOOL, r"#1 = \pm #2"),
    Symbol("separated", (SUM,), BOOL, r"#1\text{ is separated}"),
    Symbol("unit", (INT,), AFFINE, "e_{#1}"),
    Symbol("before", (POINT, POINT), BOOL, r"#1 \prec #2"),
    Symbol("before", (AFFINE, AFFINE), BOOL, r"#1 \prec #2"),
    Symbol("at", (LABELS, INT), INT, "#1(#2)"),
    Symbol("permutation", (LABELS, INT), BOOL, r"#1 \in \mathcal{S}_{#2}"),
    Symbol("inverse", (LABELS, INT), LABELS, r"\mathrm{inverse}_{#2}(#1)"),
    Symbol("power", (INT, INT), INT, "#1^{#2}"),
    Symbol("factorial", (INT,), INT, "#1!"),
    Symbol("nth_permutation", (INT, INT), LABELS, r"\sigma_{#1,#2}"),
    Symbol("nth_subset", (INT, INT), LABELS, r"\lambda_{#1,#2}"),
    # Chapters 4 and 5.
    Symbol("weights", (WEIGHTS, MAP), REP, r"\mathrm{rep}(#1, #2)"),
    Symbol("bias", (REP,), POINT, "w_{0}(#1)"),
    Symbol("visible", (REP,), SUM, r"\mathrm{visible}(#1)"),
    Symbol("hidden", (REP,), SUM, r"\mathrm{hidden}(#1)"),
    Symbol("terms", (REP,), SUM, r"\mathrm{terms}(#1)"),
    Symbol("X", (REP, POINT), POINT, "X_{#1}(#2)"),
    Symbol("ands", (REP,), SYSTEM, r"\mathcal{F}(#1)"),
    Symbol("irreducible", (REP,), BOOL, r"#1\text{ is irreducible}"),
    Symbol("minimal", (REP,), BOOL, r"#1\text{ is minimal}"),
    Symbol("positive", (REP,), BOOL, r"#1 \in \mathcal{C}"),
    Symbol("canonical", (REP,), BOOL, r"#1 \in \mathcal{B}"),
    Symbol("numbered", (INT,), REP, r"\mathrm{numbered}(#1)"),
    Symbol("at", (TRANSFORMATION, REP), REP, "#1(#2)"),
    Symbol("identity", (), TRANSFORMATION, r"\mathrm{id}"),
    Symbol("theta", (INT,), TRANSFORMATION, r"\theta_{#1}"),
    Symbol("flips", (LABELS,), TRANSFORMATION, r"\theta^{#1}"),
    Symbol("relabel", (LABELS,), TRANSFORMATION, r"\tilde{#1}"),
    Symbol("compose", (TRANSFORMATION, TRANSFORMATION), TRANSFORMATION, r"(#1 \circ #2)"),
    Symbol(
        "generated",
        (TRANSFORMATION, INT, INT),
        BOOL,
        r"#1\text{ is a product of at most }#3\text{ generators of }\mathcal{G}_{#2}",
    ),
    Symbol("symmetry", (TRANSFORMATION, INT), BOOL, r"#1 \in \mathcal{G}_{#2}"),
    Symbol("related", (REP, REP), BOOL, r"#2 \in \mathcal{G}\,#1"),
    Symbol(
        "smooth_action",
        (INT,),
        BOOL,
        r"\mathcal{G}_{#1}\text{ is finite and acts smoothly on the manifold }"
        r"\hat{\mathcal{M}}_{#1}",
    ),
    Symbol(
        "covering",
        (INT,),
        BOOL,
        r"\hat{\mathcal{M}}_{#1}/\mathcal{G}_{#1}\text{ is a manifold in just one way that makes }"
        r"\pi\text{ a covering}",
    ),
    Symbol("dimension", (INT,), INT, r"\mathrm{dim}(\hat{\mathcal{M}}_{#1}/\mathcal{G}_{#1})"),
    Symbol("op1", (REP, INT), REP, r"\mathrm{op}_{1}(#1, #2)"),
    Symbol("op2", (REP, INT), REP, r"\mathrm{op}_{2}(#1, #2)"),
    Symbol("op3", (REP, INT, INT, REAL), REP, r"\mathrm{op}_{3}(#1, #2, #3, #4)"),
    Symbol("op4", (REP, INT, INT, REAL), REP, r"\mathrm{op}_{4}(#1, #2, #3, #4)"),
    # Nearness, for the open set of Proposition 4.6.
    *(
        Symbol("near", (sort, sort, REAL), BOOL, r"#2\text{ is within }#3\text{ of }#1")
        for sort in (POINT, AFFINE, REP)
    ),
    Symbol("clear", (AFFINE, AFFINE, REAL), BOOL, r"#1\text{ is clear of }\pm #2\text{ by }#3"),
    # Beyond the thesis: any linear part, and logistic units.
    Symbol("X_tanh", (matrix(N, N), REP, POINT), POINT, r"X_{#1,#2}^{\mathrm{tanh}}(#3)"),
    Symbol("X_logistic", (matrix(N, N), REP, POINT), POINT, r"X_{#1,#2}^{\mathrm{logistic}}(#3)"),
    Symbol("logistic_total", (SUM, INT, POINT), POINT, r"\Sigma_{#2}^{\mathrm{logistic}}(#1; #3)"),
    Symbol("weight_total", (SUM, INT), POINT, r"\Sigma_{#2}^{\mathrm{weights}}(#1)"),
    Symbol("stretched", (AFFINE, REAL, REAL), AFFINE, r"\mathrm{stretched}(#1, #2, #3)"),
    Symbol("rescaled", (SUM, SUM, REAL, REAL), BOOL, r"#2\text{ rescales }#1\text{ by }(#3, #4)"),
    Symbol("twin", (REP, REP), BOOL, r"#2\text{ is the tanh twin of }#1"),
    *_OF_CHANGES,
    # Chapter 6.
    Symbol("span", (subset(ONE + M),), subset(ONE + M), r"\mathrm{span}(#1)"),
    Symbol("orthogonal", (ROW, subset(ONE + M)), BOOL, r"#1 \perp #2"),
    Symbol("features", (WEIGHTS, subset(M)), subset(ONE + M), r"\mathrm{features}(#1, #2)"),
    Symbol(
        "features", (WEIGHTS, MAP, subset(N)), subset(ONE + M), r"\mathrm{features}_{#2}(#1, #3)"
    ),
    Symbol("fits", (WEIGHTS, WEIGHTS, subset(M)), BOOL, r"#1 \in \mathcal{W}(#2, #3)"),
    Symbol("fits", (WEIGHTS, WEIGHTS, MAP, subset(N)), BOOL, r"#1 \in \mathcal{W}_{#3}(#2, #4)"),
]
SYMBOLS = {(symbol.name, symbol.takes): symbol for symbol in _SYMBOLS}
FUNCTIONS = {name for name, _ in SYMBOLS} | {"g", "tanh", "stack", "beside", "transpose"}
"""The names that a formula may apply. The last five take matrices of any size."""

_OWN = re.compile(r"own_([A-Za-z]+(?:_[A-Za-z]+)*)__([A-Za-z][A-Za-z0-9_]*)")


def own_symbol(name: str) -> Symbol | None:
    """A symbol that an author adds. It has no meaning until a definition gives it one.

    Its name holds a letter for the sort that it gives (``is`` for a property), then one for each
    sort that it takes. So one name can never stand for two symbols.

    >>> own_symbol("own_is_mu_k__dead").takes == (REP, INT)
    True
    """
    found, sorts = _OWN.fullmatch(name), LETTERS | {"is": BOOL}
    if not found or not sorts.keys() >= set(letters := found[1].split("_")):
        return None
    gives, *takes = (sorts[letter] for letter in letters)
    holes = ", ".join(f"#{k + 1}" for k in range(len(takes)))
    shown = rf"\mathrm{{{found[2].replace('_', '-')}}}" + (f"({holes})" if takes else "")
    return Symbol(name, tuple(takes), gives, shown)


NOTATIONS = {
    "r": ("mu", "size(hidden(mu))", "r(#1)"),
    "w": ("mu, k", "weight(hidden(mu), k)", "w_{n+#2}(#1)"),
    "wv": ("mu, j", "weight(visible(mu), j)", "w_{#2}(#1)"),
    "a": ("mu, k", "argument(hidden(mu), k)", "a_{#2}(#1)"),
    "value": ("f, x", "f @ stack(1, x)", "#1(#2)"),
}
"""Abbreviations: their variables, what they stand for, and how that is shown."""
