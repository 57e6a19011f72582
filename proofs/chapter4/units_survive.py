"""Conditions A to D survive small changes, one hidden unit after another."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given, suppose


def _conditions(k: str) -> str:
    """A to D for unit k of ν. For D it is compared with the units before it."""
    return f"""w(nu, {k}) != 0 and slope(a(nu, {k})) != 0
        and forall(j in upto(n), not alike(a(nu, {k}), unit(j)))
        and forall(l in upto({k} - 1), not alike(a(nu, {k}), a(nu, l)))"""


def _survive(count: str, margin: str) -> str:
    return f"""forall(nu, implies(
        near(mu, nu, {margin}), forall(k in upto({count}), {_conditions("k")})))"""


STATEMENT = Statement(
    id="units-survive",
    title="Conditions A to D have a margin",
    says="If μ is irreducible, then in every representation near enough to it, the first d hidden "
    "units meet the conditions A to D among themselves.",
    section="4.4",
    order=54,
    fixed="mu, d",
    hypotheses=given(reduced="irreducible(mu)", count="d <= r(mu)"),
    induction="d",
    steps=(
        suppose("some-units", "d >= 1", "First let there be some units."),
        choose(
            "earlier",
            "epsilon1",
            f"epsilon1 > 0 and {_survive('d - 1', 'epsilon1')}",
            "By induction, one margin serves for all units but the last.",
            "reduced; count; induction[mu=mu, d=d - 1]",
        ),
        choose(
            "alive",
            "epsilon2",
            "epsilon2 > 0 and forall(y, implies(near(w(mu, d), y, epsilon2), y != 0))",
            "For the last unit, condition A has a margin.",
            "some-units; reduced; count; irreducibility[mu=mu]; small-changes/weights[x=w(mu, d)]",
        ),
        choose(
            "varying",
            "epsilon3",
            "epsilon3 > 0 and forall(f1, implies(near(a(mu, d), f1, epsilon3), slope(f1) != 0))",
            "So has condition B.",
            "some-units; reduced; count; irreducibility[mu=mu]; small-changes/slopes[f=a(mu, d)]",
        ),
        choose(
            "not-visible",
            "epsilon4",
            "epsilon4 > 0 and forall(j in upto(n), clear(a(mu, d), unit(j), epsilon4))",
            "So has condition C, against all visible units at once.",
            "some-units; reduced; count; irreducibility[mu=mu]; visible-units[mu=mu]; "
            "common-margin[f=a(mu, d), S=visible(mu), d=n]",
        ),
        choose(
            "not-hidden",
            "epsilon5",
            "epsilon5 > 0 and forall(l in upto(d - 1), clear(a(mu, d), a(mu, l), epsilon5))",
            "And so has condition D, against all earlier hidden units.",
            "reduced; count; irreducibility[mu=mu]; "
            "common-margin[f=a(mu, d), S=hidden(mu), d=d - 1]",
        ),
        choose(
            "least",
            "delta",
            "delta > 0 and " + " and ".join(f"delta <= epsilon{k}" for k in range(1, 6)),
            "Take the smallest of the five margins.",
            "earlier; alive; varying; not-visible; not-hidden",
        ),
        deduce(
            "in-place",
            "forall(f, near(f, f, epsilon4))",
            "The arguments x_j of the visible units do not move.",
            "not-visible; near-rows[f=f, f1=f, epsilon=epsilon4]; near-columns",
        ),
        deduce(
            "within-all",
            "forall(nu, implies(near(mu, nu, delta), "
            + " and ".join(f"near(mu, nu, epsilon{k})" for k in range(1, 6))
            + "))",
            "What is within the smallest margin is within each.",
            "least; small-changes/nearer[delta=delta, mu=mu, nu=nu]",
        ),
        deduce(
            "last",
            f"forall(nu, implies(near(mu, nu, delta), {_conditions('d')}))",
            "So there the last unit meets all four conditions.",
            "some-units; count; within-all[nu=nu]; near-representations[mu=mu, nu=nu]; alive; "
            "varying; not-visible; not-hidden; in-place; clearance[f=a(mu, d)]",
        ),
        deduce(
            "serves",
            f"delta > 0 and {_survive('d', 'delta')}",
            "The earlier units do as well.",
            "least; within-all; earlier; last",
        ),
        choose("margin", "delta1", "delta1 == (delta if d >= 1 else 1)", "With none, take 1."),
        deduce(
            "either-way",
            f"delta1 > 0 and {_survive('d', 'delta1')}",
            "That serves in both cases.",
            "margin; serves",
            closes="some-units",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            f"exists(epsilon, epsilon > 0 and {_survive('d', 'epsilon')})",
            "So there is such a margin.",
            "either-way",
        ),
    ),
)
