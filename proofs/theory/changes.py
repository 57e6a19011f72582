"""Changes of coordinates and time. These are ours, not the thesis'.

The change that the manual writes (P, q, s) is (M, v, s) here, where P and q have other sorts.
"""

from ands_symbolic.proofs.writing import definition

FACTS = (
    definition(
        "invertibility",
        """forall(M, M1, iff(undoes(M1, M),
            forall(x, M1 @ (M @ x) == x and M @ (M1 @ x) == x)))""",
        "M₁ is the inverse of M if each undoes the other. So M is invertible.",
        explains="undoes",
    ),
    definition(
        "iterating",
        "forall(D, d, x, iterated(D, d, x) == (x if d <= 0 else D @ iterated(D, d - 1, x)))",
        "The power D^d, times x.",
        explains="iterated",
    ),
    definition(
        "composing",
        "forall(f, M, v, composed(f, M, v) == beside(value(f, v), slope(f) @ M))",
        "The affine function whose value at x is f(Mx + v).",
        explains="composed",
    ),
    definition(
        "pruning",
        """forall(S, iff(pruned(S),
            separated(S) and forall(k in upto(size(S)), weight(S, k) != 0)))""",
        "A list is pruned if it is separated and no term has the weight 0.",
        explains="pruned",
    ),
    definition(
        "matching-units",
        """forall(sigma, lam, S, U, M, v, s, iff(matches(sigma, lam, S, U, M, v, s),
            size(U) == size(S) and permutation(sigma, size(S)) and forall(k in upto(size(S)),
                (lam(k) == 1 or lam(k) == -1)
                and composed(argument(U, sigma(k)), M, v) == lam(k) * argument(S, k)
                and weight(U, sigma(k)) == lam(k) * (s * (M @ weight(S, k))))))""",
        "Under the change (M, v, s), term k of S becomes term σ(k) of U, with the sign λ(k) = ±1: "
        "that term's argument at Mx + v is λ(k) f_k(x), and its weight is λ(k) s M c_k.",
        explains="matches",
    ),
)
