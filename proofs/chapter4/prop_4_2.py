"""Proposition 4.2: a reducible representation is not minimal."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce, given

SMALLER = "exists(nu, ands(nu) == ands(mu) and r(nu) == r(mu) - 1)"

STATEMENT = Statement(
    id="prop-4.2",
    title="Reducible is not minimal",
    says="If a representation breaks one of the conditions A to D, another one of the same A-NDS "
    "has fewer hidden units.",
    section="4.3",
    order=10,
    fixed="mu",
    hypotheses=given(reducible="not irreducible(mu)"),
    steps=(
        deduce(
            "condition-a",
            f"forall(l in units(mu), implies(w(mu, l) == 0, {SMALLER}))",
            "If A fails, a unit sends nothing, and operation 1 removes it.",
            "operation-1[mu=mu, l=l]",
        ),
        deduce(
            "condition-b",
            f"forall(l in units(mu), implies(slope(a(mu, l)) == 0, {SMALLER}))",
            "If B fails, a unit is constant, and operation 2 moves it into the bias.",
            "operation-2[mu=mu, l=l]",
        ),
        compute(
            "signs",
            "forall(f, 1 * f == f and (-1) * f == -f and -(-f) == f)",
            "Being equal or opposite is being ρ = 1 or ρ = -1 times the other.",
        ),
        deduce(
            "condition-c",
            f"forall(l in units(mu), j in upto(n), implies(alike(a(mu, l), unit(j)), {SMALLER}))",
            "If C fails, a unit copies a visible one, and operation 3 merges them.",
            "operation-3[mu=mu, l=l, j=j, rho=1]; operation-3[mu=mu, l=l, j=j, rho=-1]; signs; "
            "sign-equivalence",
        ),
        deduce(
            "condition-d",
            f"""forall(k in units(mu), l in units(mu), implies(
                k < l, alike(a(mu, l), a(mu, k)) or alike(a(mu, k), a(mu, l)), {SMALLER}))""",
            "If D fails, a unit copies an earlier one, and operation 4 merges them.",
            "operation-4[mu=mu, l=l, k=k, rho=1]; operation-4[mu=mu, l=l, k=k, rho=-1]; signs; "
            "sign-equivalence",
        ),
    ),
    conclusions=(
        deduce(
            "smaller",
            SMALLER,
            "One of the four conditions fails, so one of the four operations applies.",
            "reducible; irreducibility[mu=mu]; condition-a; condition-b; condition-c; condition-d",
        ),
        deduce(
            "not-minimal",
            "not minimal(mu)",
            "So μ does not have the fewest hidden units.",
            "smaller; minimality",
        ),
    ),
)
