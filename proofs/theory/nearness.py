"""When weights are near each other, entry by entry. Open sets are defined by this."""

from ands_symbolic.proofs.writing import definition

FACTS = (
    definition(
        "near-columns",
        """forall(x, y, epsilon, iff(
            near(x, y, epsilon), forall(alpha, -epsilon < x[alpha] - y[alpha] < epsilon)))""",
        "Two columns are within ε if each pair of entries differs by less than ε.",
    ),
    definition(
        "near-rows",
        """forall(f, f1, epsilon, iff(near(f, f1, epsilon),
            -epsilon < offset(f) - offset(f1) < epsilon
            and near(transpose(slope(f)), transpose(slope(f1)), epsilon)))""",
        "Two affine functions are within ε if their coefficients are.",
    ),
    definition(
        "near-representations",
        """forall(mu, nu, epsilon, iff(near(mu, nu, epsilon),
            r(nu) == r(mu) and near(bias(mu), bias(nu), epsilon)
            and forall(j in upto(n), near(wv(mu, j), wv(nu, j), epsilon))
            and forall(k in units(mu),
                near(w(mu, k), w(nu, k), epsilon) and near(a(mu, k), a(nu, k), epsilon))))""",
        "Two representations of one size are within ε if each weight differs by less than ε.",
        explains="near",
    ),
    definition(
        "clearance",
        """forall(f, f1, epsilon, iff(clear(f, f1, epsilon), forall(f2, f3, implies(
            near(f, f2, epsilon), near(f1, f3, epsilon), not alike(f2, f3)))))""",
        "Two rows are clear of each other by ε if moving both by less than ε cannot make them "
        "equal or opposite.",
        explains="clear",
    ),
)
