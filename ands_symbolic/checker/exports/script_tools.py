"""The definitions from which exported scripts are made. A script holds those that it uses.

They are read as text, and share nothing with the rest of the package: that is their point. SymPy
sees only polynomials with rational coefficients. Every other number is a symbol to it, so that it
cannot guess a sign from a few digits.
"""

from mpmath import matrix, mp
from sympy import (
    QQ,
    Add,
    Dummy,
    Expr,
    Poly,
    Rational,
    cancel,
    denom,
    expand,
    integer_nthroot,
    numer,
    rem,
    together,
)

Vector = list[Expr]
Bounds = tuple[Expr, Expr]
SYMBOLS: dict[tuple[Expr, ...], Expr] = {}  # (function, argument, ...) -> the symbol for its value
RELATIONS: dict[Expr, Expr] = {}  # the symbol for a root -> a polynomial that is 0 there
BOUNDS: dict[str, Expr] = {}


def require(fact: bool, otherwise: str) -> None:
    if not fact:
        raise SystemExit(f"NOT PROVED: {otherwise}")


def is_zero(e: Expr) -> bool:
    """True only if e is 0 wherever it is defined: its numerator is the zero polynomial."""
    top = expand(numer(together(expand(e))))
    for symbol, relation in reversed(RELATIONS.items()):
        if top.has(symbol):
            top = expand(numer(together(rem(top, relation, symbol))))
    return bool(top == 0)


def equal(xs: Vector, ys: Vector) -> bool:
    return all(is_zero(x - y) for x, y in zip(xs, ys, strict=True))


def dot(xs: Vector, ys: Vector) -> Expr:
    return Add(*(x * y for x, y in zip(xs, ys, strict=True)))


def times(row: Vector, rows: list[Vector]) -> Vector:
    """A row times a matrix."""
    return [dot(row, list(column)) for column in zip(*rows, strict=True)]


def value(function: str, u: Expr, *more: Expr) -> Expr:
    """A symbol for function(u). What holds for every value of the symbol holds for this one."""
    return SYMBOLS.setdefault((function, expand(u), *more), Dummy(function))


def simplest(u: Expr) -> Expr:
    """u with common factors cancelled and powers of roots lowered, so that like units meet."""
    u = expand(u)
    if not u.is_polynomial():
        return cancel(u)
    for symbol, relation in reversed(RELATIONS.items()):
        u = rem(u, relation, symbol) if u.has(symbol) else u
    return u


def odd(function: str, u: Expr) -> Expr:
    """The same for an odd function: f(0) = 0 and f(-u) = -f(u)."""
    u = simplest(u)
    if expand(u) == 0:
        return Rational(0)
    return -value(function, -u) if (function, expand(-u)) in SYMBOLS else value(function, u)


def tanh(u: Expr) -> Expr:
    return odd("tanh", u)


def atan(u: Expr) -> Expr:
    return odd("atan", u)


def sigmoid(u: Expr) -> Expr:
    """The logistic function 1/(1 + exp(-u))."""
    return (1 + tanh(Rational(1, 2) * u)) / 2


def exp(u: Expr) -> Expr:
    return value("exp", u)


def log(u: Expr) -> Expr:
    return value("log", u)


def radical(u: Expr, degree: int) -> Expr:
    """The number s >= 0 with s**degree = u."""
    s = value("radical", u, degree)
    RELATIONS[s] = s**degree - u
    return s


def sqrt(u: Expr) -> Expr:
    return radical(u, 2)


def root(k: int, *coefficients: int) -> Expr:
    """The k-th real root, from the least, of the polynomial with these coefficients."""
    s = value("root", k, *coefficients)
    RELATIONS[s] = Poly(coefficients, s).as_expr()
    return s


def field(g: Expr, L: list[Vector], Wv: list[Vector], A: list[Vector], x: Vector) -> Vector:
    """L x + Wv (1, g(x), g(A (1, x))): the vector field of equation (4.1)."""
    units = [1, *map(g, x), *(g(dot(a, [1, *x])) for a in A)]
    return [dot(leak, x) + dot(w, units) for leak, w in zip(L, Wv, strict=True)]


def is_nonzero(xs: Vector) -> bool:
    return any(sign(x) in (-1, 1) for x in xs)


def is_defined(rows: list[Vector]) -> bool:
    return all(is_nonzero([denom(together(e))]) for row in rows for e in row)


def is_positive(xs: Vector) -> bool:
    """Whether the first entry that is not 0 is positive."""
    return bool(next((sign(x) for x in xs if not is_zero(x)), 0) == 1)


def require_distinct(rows: list[Vector]) -> None:
    """The hypotheses of Lemma 4.3, for affine functions with the constant term first."""
    for k, a in enumerate(rows):
        require(is_nonzero(a[1:]), f"the function {a} may be constant")
        for b in rows[:k]:
            for rho in (1, -1):
                gap = [p - rho * q for p, q in zip(a, b, strict=True)]
                require(is_nonzero(gap), f"the functions {a} and {b} may agree up to sign")


def image(rows: list[Vector], v: Vector) -> Vector:
    return [dot(row, v) for row in rows]


def normal_field(h: Expr, form: Expr, x: Vector) -> Vector:
    """M (1, x) + W h(rows (1, x)), for a normal form (M, W, rows)."""
    M, W, rows = form
    units = [h(u) for u in image(rows, [1, *x])]
    return [dot(m, [1, *x]) + dot(w, units) for m, w in zip(M, W, strict=True)]


def pulled(a: Vector, C: list[Vector]) -> Vector:
    """The affine function a of y = C (1, x), as a function of x."""
    return times(a, [[1] + [0] * len(C), *C])


def minus(xs: Vector, ys: Vector) -> Vector:
    return [x - y for x, y in zip(xs, ys, strict=True)]


def inverse_equations(C: list[Vector], D: list[Vector]) -> Vector:
    """These are 0 if D undoes C."""
    return [e - int(j == i + 1) for i, d in enumerate(D) for j, e in enumerate(pulled(d, C))]


def linear_equations(one: Expr, two: Expr, C: list[Vector], s: Expr) -> Vector:
    """These are 0 if the change carries one linear part, with its bias, to the other."""
    sent = [times([s * p for p in row[1:]], one[0]) for row in C]
    return [e for m, row in zip(two[0], sent, strict=True) for e in minus(pulled(m, C), row)]


def unit_equations(one: Expr, two: Expr, C: list[Vector], s: Expr, pair: Expr) -> Vector:
    """These are 0 if it carries unit j to e times unit k."""
    j, k, e = pair
    sent = image(C, [0, *(e * s * w[j] for w in one[1])])
    row = minus(pulled(two[2][k], C), [e * a for a in one[2][j]])
    return row + minus([w[k] for w in two[1]], sent)


def solutions(case: Expr, one: Expr, two: Expr, C: list[Vector], s: Expr, known: Vector) -> Expr:
    """A list that holds each C that makes all of ``known`` 0. If s is a symbol, it is any s > 0."""
    if case[0] == "unit":  # It goes to some unit of the second form, with some sign.
        pairs = [(case[1], k, e) for k in range(len(two[2])) for e in (1, -1)]
        require(len(pairs) == len(case[2]), "a case is missing")
        found = []
        for pair, inner in zip(pairs, case[2], strict=True):
            found += solutions(inner, one, two, C, s, known + unit_equations(one, two, C, s, pair))
        return found
    if case[0] == "solved":
        zeros = [Add(*(multiple * known[k] for k, multiple in terms)) for terms in case[2]]
        require(equal(zeros, minus(entries(C), entries(case[1]))), "a solution does not follow")
        return [case[1]]
    zero = Add(*(multiple * known[k] for k, multiple in case[1]))
    if case[0] == "absurd":
        require(is_zero(zero - case[2]) and is_nonzero([case[2]]), "a case is not absurd")
        return []
    degree, power = case[2:4]
    require(degree > 0 and is_zero(zero - s**degree + power), "the power of s does not follow")
    if case[0] == "no speed":
        require(is_zero(power) or is_positive([-power]), "a power of s may be positive")
        return []
    speed, inner = case[4:]
    require(is_positive([speed]) and is_zero(speed**degree - power), "s has another value")
    return solutions(inner, one, two, C, speed, [expand(e).subs(s, speed) for e in known])


def entries(rows: list[Vector]) -> Vector:
    return [e for row in rows for e in row]


def sign(e: Expr) -> int:
    """1 or -1 if rational bounds on e show its sign, and otherwise 0."""
    for bits in (64, 256, 1024, 4096):
        low, high = bounds(expand(e), bits)
        if low > 0 or high < 0 or low == high:
            return 1 if low > 0 else -1 if high < 0 else 0
    return 0


def bounds(e: Expr, bits: int) -> Bounds:
    """Rationals with low <= e <= high. More bits bring them closer."""
    if e.is_Rational:
        return QQ(e.p, e.q), QQ(e.p, e.q)
    if e.is_Add:
        lows, highs = zip(*(bounds(term, bits) for term in e.args), strict=True)
        return sum(lows), sum(highs)
    if e.is_Mul:
        left, right = (bounds(factor, bits) for factor in e.as_two_terms())
        corners = [p * q for p in left for q in right]
        return min(corners), max(corners)
    if e.is_Pow and e.exp.is_Integer:
        low, high = bounds(e.base, bits)
        require(e.exp > 0 or low * high > 0, "a divisor may be 0")
        corners = [end ** int(e.exp) for end in (low, high)] + [QQ(0)] * (low * high < 0)
        return min(corners), max(corners)
    require(e in SYMBOLS.values(), f"{e} is not a number")
    function, u, *more = next(key for key, symbol in SYMBOLS.items() if symbol == e)
    low, high = bounds(u, bits)  # Each of the functions is increasing.
    below = BOUNDS[function](low, bits, *more)
    return below[0], (below if low == high else BOUNDS[function](high, bits, *more))[1]


def outwards(low: Expr, high: Expr, bits: int) -> Bounds:
    """Wider bounds, with the denominator 2**bits."""
    below = (low.numerator << bits) // low.denominator
    above = -((-high.numerator << bits) // high.denominator)
    return QQ(below, 2**bits), QQ(above, 2**bits)


def exp_bounds(u: Expr, bits: int) -> Bounds:
    if abs(u) > QQ(1, 256):
        low, high = exp_bounds(u / 2, bits + 1)
        return outwards(low * low, high * high, bits)
    total, term = QQ(0), QQ(1)
    for k in range(1, bits // 8 + 2):
        total, term = total + term, term * u / k
    return outwards(total - 2 * abs(term), total + 2 * abs(term), bits)  # Taylor's remainder


def tanh_bounds(u: Expr, bits: int) -> Bounds:
    if u < 0:
        low, high = tanh_bounds(-u, bits)
        return -high, -low
    low, high = exp_bounds(-2 * u, bits) if u < bits else (QQ(0), QQ(1, 2**bits))
    return outwards((1 - high) / (1 + high), (1 - low) / (1 + low), bits)


def odd_series(u: Expr, ratio: Expr, bits: int) -> Bounds:
    """The sum of u ratio**k / (2k + 1), for |u| <= 1 and |ratio| <= 1/4."""
    total, count = QQ(0), bits // 2
    for k in reversed(range(count)):  # Each rounding is by less than 2**-bits.
        total = QQ(1, 2 * k + 1) + ratio * total
        total, _ = outwards(total, total, bits)
    error = QQ(count, 2**bits) + QQ(2, 4**count)
    return u * total - error, u * total + error


def atan_bounds(u: Expr, bits: int) -> Bounds:
    if abs(u) <= QQ(1, 2):
        return odd_series(u, -u * u, bits)
    step = QQ(1 if u > 0 else -1, 2)
    first, rest = atan_bounds(step, bits), atan_bounds((u - step) / (1 + u * step), bits)
    return first[0] + rest[0], first[1] + rest[1]


def log_bounds(u: Expr, bits: int) -> Bounds:
    require(u > 0, "a logarithm may be undefined")
    if QQ(1, 2) <= u <= 2:
        t = (u - 1) / (u + 1)
        low, high = odd_series(t, t * t, bits)
        return 2 * low, 2 * high
    step = QQ(2) if u > 2 else QQ(1, 2)
    first, rest = log_bounds(step, bits), log_bounds(u / step, bits)
    return first[0] + rest[0], first[1] + rest[1]


def radical_bounds(u: Expr, bits: int, degree: int) -> Bounds:
    require(u >= 0, "a root may be undefined")
    below = integer_nthroot((u.numerator << bits * degree) // u.denominator, degree)[0]
    return QQ(below, 2**bits), QQ(below + 1, 2**bits)


def root_bounds(k: Expr, bits: int, *coefficients: int) -> Bounds:
    (low, high), _ = Poly(coefficients, Dummy()).intervals(eps=Rational(1, 2**bits))[int(k) - 1]
    return QQ(low.p, low.q), QQ(high.p, high.q)


def is_nonsingular(rows: list[Vector], bits: int) -> bool:
    """True if each row of I - C M has a sum of magnitudes below 1. Then M v = 0 only for v = 0.

    mpmath only guesses C, near the inverse of M. Any rational C would make the proof valid.
    """
    ends = [[bounds(expand(e), bits) for e in row] for row in rows]
    lows = [[low for low, _ in row] for row in ends]
    error = max(high - low for row in ends for low, high in row)
    mp.prec = bits
    guess = matrix([[mp.mpf(int(q.numerator)) / int(q.denominator) for q in row] for row in lows])
    try:
        guess = guess**-1
    except ZeroDivisionError:
        return False
    for i, row in enumerate(guess.tolist()):
        c = [QQ(int(entry * 2**bits), 2**bits) for entry in row]
        product = [sum(p * m[j] for p, m in zip(c, lows, strict=True)) for j in range(len(c))]
        product[i] -= 1
        if sum(map(abs, product)) + len(c) * error * sum(map(abs, c)) >= 1:
            return False
    return True
