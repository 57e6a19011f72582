"""Linear algebra that the normal form does not know. Nothing here is about networks."""

from ands_symbolic.proofs.writing import background, definition

FACTS = (
    background(
        "basis",
        "forall(i, i1, e(i)[i1] == (1 if i == i1 else 0))",
        "The column e_i has 1 in place i and 0 elsewhere.",
    ),
    background(
        "visible-basis",
        "forall(alpha, alpha1, e(alpha)[alpha1] == (1 if alpha == alpha1 else 0))",
        "The same, for columns of n entries.",
    ),
    background(
        "entrywise",
        "forall(p, i, g(p)[i] == g(p[i]))",
        "A function acts on each entry of a column.",
    ),
    background(
        "equal-states",
        "forall(p, q, implies(forall(i, p[i] == q[i]), p == q))",
        "Columns with the same entries are equal.",
    ),
    background(
        "equal-squares",
        "forall(Q, Q1, implies(forall(i, i1, (Q @ e(i))[i1] == (Q1 @ e(i))[i1]), Q == Q1))",
        "Square matrices with the same entries are equal.",
    ),
    background(
        "largest-entry",
        "forall(p, exists(B1, forall(i, abs(p[i]) <= B1)))",
        "A column has finitely many entries, so they are bounded.",
    ),
    background(
        "bounded-image",
        """forall(W, B, exists(c, c >= 0 and forall(p, implies(
            forall(i, abs(p[i]) <= B), forall(i, abs((W @ stack(1, p))[i]) <= c)))))""",
        "An affine map takes a bounded set to a bounded set.",
    ),
    background(
        "equal-rows",
        "forall(W, W1, implies(forall(i, W[i] == W1[i]), W == W1))",
        "Matrices with the same rows are equal.",
    ),
    background(
        "equal-visible-rows",
        "forall(V, V1, implies(forall(alpha, V[alpha] == V1[alpha]), V == V1))",
        "The same, for matrices of n rows.",
    ),
    background(
        "equal-points",
        "forall(x, y, implies(forall(alpha, x[alpha] == y[alpha]), x == y))",
        "Columns of n entries that agree in each are equal.",
    ),
    background(
        "equal-maps",
        "forall(D, D1, implies(forall(x, D @ x == D1 @ x), D == D1))",
        "Square matrices that do the same to every column are equal.",
    ),
    background(
        "equal-functions",
        "forall(f, f1, implies(forall(x, value(f, x) == value(f1, x)), f == f1))",
        "Affine functions with the same values have the same coefficients.",
    ),
    definition(
        "orthogonality",
        "forall(omega, E, iff(orthogonal(omega, E), forall(z in E, omega @ z == 0)))",
        "A row is orthogonal to a set of columns if its product with each is 0.",
    ),
    background(
        "orthogonal-to-span",
        "forall(omega, E, iff(orthogonal(omega, span(E)), orthogonal(omega, E)))",
        "What is orthogonal to some vectors is orthogonal to their span, and conversely.",
    ),
    background(
        "spanning",
        """forall(E, iff(
            forall(z, z in span(E)),
            forall(omega, implies(orthogonal(omega, span(E)), omega == 0))))""",
        "A subspace of R^d is the whole space exactly when only 0 is orthogonal to it.",
    ),
)
