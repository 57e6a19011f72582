"""Finite lists, their order and their sums. Nothing here is about networks.

A sum S is a list of terms c_k tanh f_k(x), for k from 1 to its size, where each weight c_k is a
column and each argument f_k is an affine function, given by its row of coefficients.
"""

from ands_symbolic.proofs.writing import background, definition

FACTS = (
    definition("sizes", "forall(S, size(S) >= 0)", "A list has 0 or more terms."),
    definition(
        "equal-lists",
        """forall(S, U, implies(
            size(S) == size(U),
            forall(k in upto(size(S)),
                weight(S, k) == weight(U, k) and argument(S, k) == argument(U, k)),
            S == U))""",
        "A list is no more than its weights and its arguments.",
    ),
    definition(
        "one-term",
        "forall(S, k, x, term(S, k, x) == tanh(value(argument(S, k), x)) * weight(S, k))",
        "The value of one term at x.",
    ),
    definition(
        "dropping",
        """forall(S, l, implies(l in upto(size(S)),
            size(drop(S, l)) == size(S) - 1 and forall(k in upto(size(S) - 1),
                weight(drop(S, l), k) == weight(S, k if k < l else k + 1)
                and argument(drop(S, l), k) == argument(S, k if k < l else k + 1))))""",
        "The list without term l. The later terms move up.",
    ),
    definition(
        "adding",
        """forall(S, j, v, size(add(S, j, v)) == size(S) and forall(k in upto(size(S)),
            weight(add(S, j, v), k) == (weight(S, k) + v if k == j else weight(S, k))
            and argument(add(S, j, v), k) == argument(S, k)))""",
        "add_j(S, v) is the list with v added to the weight of term j.",
        explains="add",
    ),
    definition(
        "extending",
        """forall(S, f, v, size(extend(S, f, v)) == size(S) + 1 and forall(k in upto(size(S) + 1),
            weight(extend(S, f, v), k) == (weight(S, k) if k <= size(S) else v)
            and argument(extend(S, f, v), k) == (argument(S, k) if k <= size(S) else f)))""",
        "extend(S, f, v) is the list with one more term at its end.",
        explains="extend",
    ),
    definition(
        "joining",
        """forall(S, U, size(join(S, U)) == size(S) + size(U)
            and forall(k in upto(size(S) + size(U)),
            weight(join(S, U), k) == (weight(S, k) if k <= size(S) else weight(U, k - size(S)))
            and argument(join(S, U), k)
            == (argument(S, k) if k <= size(S) else argument(U, k - size(S)))))""",
        "One list followed by another.",
    ),
    definition(
        "empty-sum",
        "forall(S, x, implies(size(S) == 0, total(S, x) == 0))",
        "Σ(S; x) is the sum of the terms c_k tanh f_k(x) of the list S. That of no terms is 0.",
        explains="total",
    ),
    background(
        "taking-out",
        """forall(S, l, x, implies(
            l in upto(size(S)), total(S, x) == total(drop(S, l), x) + term(S, l, x)))""",
        "A sum is any one of its terms plus the sum of the others.",
    ),
    background(
        "two-sums",
        "forall(S, U, x, total(join(S, U), x) == total(S, x) + total(U, x))",
        "Two sums add up to the sum of all their terms.",
    ),
    background(
        "termwise",
        """forall(S, U, x, implies(
            size(U) == size(S), forall(k in upto(size(S)), term(U, k, x) == term(S, k, x)),
            total(U, x) == total(S, x)))""",
        "Sums of the same values are equal.",
    ),
    background(
        "reordering",
        """forall(S, U, sigma, x, implies(
            size(U) == size(S), permutation(sigma, size(S)),
            forall(k in upto(size(S)), term(U, sigma(k), x) == term(S, k, x)),
            total(U, x) == total(S, x)))""",
        "The order of the terms does not matter to a sum.",
    ),
    definition(
        "sign-equivalence",
        "forall(f, f1, iff(alike(f, f1), f == f1 or f == -f1))",
        "Two affine functions are sign-equivalent if they are equal or opposite.",
    ),
    definition(
        "separation",
        """forall(S, iff(separated(S),
            forall(k in upto(size(S)), slope(argument(S, k)) != 0)
            and forall(k in upto(size(S)), l in upto(size(S)),
                implies(k != l, not alike(argument(S, k), argument(S, l))))))""",
        "A list is separated if no argument is constant and no two are sign-equivalent.",
        explains="separated",
    ),
    background(
        "coordinates",
        """forall(j in upto(n), slope(unit(j)) != 0
            and forall(k in upto(n), implies(j != k, not alike(unit(j), unit(k)))))""",
        "The row e_j gives the function x_j. None is constant, and no two are sign-equivalent.",
        explains="unit",
    ),
    definition(
        "permutations",
        """forall(sigma, d, iff(permutation(sigma, d),
            forall(k in upto(d), sigma(k) in upto(d))
            and forall(k in upto(d), l in upto(d), implies(sigma(k) == sigma(l), k == l))))""",
        "σ ∈ S_d maps {1..d} into itself, one to one. Its other values play no part.",
        explains="permutation",
    ),
    background(
        "inverses",
        """forall(sigma, d, implies(permutation(sigma, d), forall(l in upto(d),
            inverse(sigma, d)(l) in upto(d) and sigma(inverse(sigma, d)(l)) == l)))""",
        "A one-to-one map of a finite set into itself is onto, so it has an inverse.",
    ),
    background(
        "pigeonhole",
        """forall(sigma, d, d1, implies(
            d1 >= 0, forall(k in upto(d), sigma(k) in upto(d1)),
            forall(k in upto(d), l in upto(d), implies(sigma(k) == sigma(l), k == l)),
            d <= d1))""",
        "If d things go to different places among d₁, then d ≤ d₁.",
    ),
    background(
        "column-order",
        """forall(v, not (before(0, v) and before(0, -v))
            and (v == 0 or before(0, v) or before(0, -v)))""",
        "≺ compares by the first entry that differs. Of v ≠ 0 and -v, exactly one comes after 0.",
    ),
    background(
        "row-order",
        "forall(f, f1, not (before(f, f1) and before(f1, f)))",
        "≺ is strict: no two rows each come before the other.",
    ),
    background(
        "total-order",
        """forall(f, f1, f == f1 or before(f, f1) or before(f1, f))
        and forall(f, f1, f2, implies(before(f, f1), before(f1, f2), before(f, f2)))""",
        "≺ compares any two different rows, by the first entry that differs. It is transitive.",
        explains="before",
    ),
    definition(
        "powers",
        "forall(d, k, power(d, k) == (1 if k <= 0 else d * power(d, k - 1)))",
        "d^k is the product of k factors d.",
        explains="power",
    ),
    definition(
        "factorials",
        "forall(d, factorial(d) == (1 if d <= 0 else d * factorial(d - 1)))",
        "d! is the product of the numbers from 1 to d.",
        explains="factorial",
    ),
    background(
        "pairs-listed",
        """forall(d, sigma, lam, implies(d >= 0, permutation(sigma, d), exists(
            j in upto(power(2, d) * factorial(d)),
            permutation(nth_permutation(d, j), d) and forall(k in upto(d),
                nth_permutation(d, j)(k) == sigma(k)
                and iff(nth_subset(d, j)(k) == 1, lam(k) == 1)))))""",
        "d things have d! permutations and 2^d subsets. So a list of length 2^d d! holds every "
        "pair of a permutation σ and a subset, which is where λ is 1.",
        explains="nth_permutation",
    ),
    background(
        "pairs-differ",
        """forall(d, j, j1, implies(d >= 0,
            j in upto(power(2, d) * factorial(d)), j1 in upto(power(2, d) * factorial(d)),
            permutation(nth_permutation(d, j), d) and implies(
                forall(k in upto(d), nth_permutation(d, j)(k) == nth_permutation(d, j1)(k)
                    and iff(nth_subset(d, j)(k) == 1, nth_subset(d, j1)(k) == 1)),
                j == j1)))""",
        "The list of those 2^d d! pairs holds nothing else, and no pair twice.",
    ),
    background(
        "square-by-columns",
        """forall(D, size(columns(D)) == n
            and forall(j in upto(n), argument(columns(D), j) == unit(j))
            and forall(x, total(columns(D), x) == D @ tanh(x)))""",
        "A matrix times a column is a combination of the matrix's columns. Here columns(D) lists "
        "those of D, each with its coordinate x_j.",
    ),
    background(
        "product-by-columns",
        """forall(C, A, size(columns(C, A)) == r
            and forall(x, total(columns(C, A), x) == C @ tanh(Abar(A) @ x + a0(A))))""",
        "The same for columns(C, A), which pairs column k of C with row k of A.",
    ),
    background(
        "lists-as-matrices",
        """forall(S, implies(size(S) == r, exists(C, A, S == columns(C, A))))
        and forall(S, implies(
            size(S) == n, forall(j in upto(n), argument(S, j) == unit(j)),
            exists(D, S == columns(D))))""",
        "Columns side by side, or rows one above another, make a matrix.",
    ),
    background(
        "equal-matrices",
        """forall(D, D1, implies(columns(D) == columns(D1), D == D1))
        and forall(C, A, C1, A1, implies(columns(C, A) == columns(C1, A1), C == C1 and A == A1))""",
        "Matrices with the same columns, or the same rows, are equal.",
    ),
)
