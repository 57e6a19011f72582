"""Proposition 3.1: the state of a network never runs away in finite time."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, suppose

STATEMENT = Statement(
    id="prop-3.1",
    title="A network's field is complete",
    says="For every matrix W, each solution of u' = F_W(u) exists for all time, forwards and "
    "backwards. So the network defines a dynamical system Φ_W on its states.",
    section="3.1",
    order=10,
    fixed="W",
    steps=(
        choose(
            "output",
            "B0",
            "forall(q, i, abs(g(q)[i]) <= B0)",
            "The activation is bounded, so no unit's output exceeds some B₀.",
            "bounded-activation; entrywise",
        ),
        choose(
            "bound",
            "c",
            "c >= 0 and forall(q, i, abs((W @ stack(1, g(q)))[i]) <= c)",
            "This is (3.1). The input that a unit receives is then bounded too.",
            "output; bounded-image[W=W, B=B0]",
        ),
        compute(
            "derivative",
            """forall(u, i, c1, t, implies(
                velocity(u, t) == F(W)(u(t)),
                velocity(scaled(u, i, c1), t)
                == exp(t / tau) * ((W @ stack(1, g(u(t))))[i] - c1)))""",
            "Multiplying by exp(t/τ) cancels the leak, and leaves only the bounded input.",
            "weighted-distance; network-field",
        ),
        deduce(
            "monotone",
            """forall(u, i, s, t, implies(
                solves_until(u, F(W), s), 0 <= t <= s or s <= t <= 0,
                velocity(scaled(u, i, c), t) <= 0 and velocity(scaled(u, i, -c), t) >= 0))""",
            "The input lies between -c and c, so one of these functions falls and the other rises.",
            "derivative[u=u, i=i, c1=c, t=t]; derivative[u=u, i=i, c1=-c, t=t]; bound; "
            "partial-solution; exponential; absolute-value",
        ),
        deduce(
            "forwards",
            """forall(u, i, s, implies(
                solves_until(u, F(W), s), s >= 0,
                scaled(u, i, c)(s) <= scaled(u, i, c)(0)
                and scaled(u, i, -c)(s) >= scaled(u, i, -c)(0)))""",
            "Compare their values at the times 0 and s.",
            "monotone[u=u, i=i, s=s]; falling[chi=scaled(u, i, c), s=0, t=s]; "
            "rising[chi=scaled(u, i, -c), s=0, t=s]",
        ),
        deduce(
            "backwards",
            """forall(u, i, s, implies(
                solves_until(u, F(W), s), s <= 0,
                scaled(u, i, c)(s) >= scaled(u, i, c)(0)
                and scaled(u, i, -c)(s) <= scaled(u, i, -c)(0)))""",
            "Back in time, the same comparison gives the opposite inequalities.",
            "monotone[u=u, i=i, s=s]; falling[chi=scaled(u, i, c), s=s, t=0]; "
            "rising[chi=scaled(u, i, -c), s=s, t=0]",
        ),
        compute(
            "solved",
            """forall(u, i, c1, s,
                u(s)[i] == exp(-s / tau) * scaled(u, i, c1)(s) + tau * c1
                and scaled(u, i, c1)(0) == u(0)[i] - tau * c1)""",
            "Solve the definition of z for the coordinate itself.",
            "weighted-distance",
        ),
        deduce(
            "envelope",
            """forall(u, i, s, implies(
                solves_until(u, F(W), s),
                abs(u(s)[i]) <= exp(-s / tau) * (abs(u(0)[i]) + tau * c) + tau * c))""",
            "This is (3.2): each coordinate stays between two exponentials.",
            "forwards[u=u, i=i, s=s]; backwards[u=u, i=i, s=s]; solved[u=u, i=i, c1=c, s=s]; "
            "solved[u=u, i=i, c1=-c, s=s]; bound; exponential; absolute-value; positive-tau",
        ),
        suppose("incomplete", "not complete(F(W))", "Suppose that some solution ends."),
        choose(
            "escape",
            "p, T",
            """forall(B, exists(u, s, i,
                u(0) == p and -T <= s <= T and solves_until(u, F(W), s) and abs(u(s)[i]) > B))""",
            "Then the solution from some p outgrows every bound B within a finite time T.",
            "incomplete; continuation[Z=F(W)]",
        ),
        choose(
            "start",
            "B1",
            "forall(i, abs(p[i]) <= B1)",
            "The starting point has a largest coordinate.",
            "largest-entry[p=p]",
        ),
        deduce(
            "trapped",
            """forall(u, i, s, implies(
                u(0) == p, -T <= s <= T, solves_until(u, F(W), s),
                abs(u(s)[i]) <= exp(T / tau) * (B1 + tau * c) + tau * c))""",
            "Up to the time T, the envelope is below one fixed number.",
            "envelope[u=u, i=i, s=s]; start[i=i]; exponential-increases[s=-s / tau, t=T / tau]; "
            "exponential; absolute-value[t=p[i]]; positive-tau; bound",
        ),
        deduce(
            "absurd",
            "False",
            "The solution cannot both outgrow that number and stay below it.",
            "escape[B=exp(T / tau) * (B1 + tau * c) + tau * c]; trapped",
        ),
        compute(
            "round",
            """forall(c1, k, t, implies(
                velocity(monomial(k + 1), t / tau) == monomial(k)(t / tau),
                velocity(picard(c1, k + 1), t) == picard(c1, k)(t) / tau))""",
            "An aside. The thesis reaches (3.2) by Picard iteration, in which each round "
            "integrates the last difference and divides by τ.",
            "picard-bound",
        ),
    ),
    conclusions=(
        deduce("complete", "complete(F(W))", "So no solution ends.", "absurd", closes="incomplete"),
        deduce(
            "flow",
            "forall(q, solves(Phi(W, q), F(W)) and Phi(W, q)(0) == q)",
            "Hence Φ_W is defined: from each state it follows the field for all time.",
            "complete; network-flow",
        ),
        deduce(
            "picard",
            """forall(c1, k, t, implies(
                k >= 0, velocity(picard(c1, k + 1), t) == picard(c1, k)(t) / tau))""",
            "So the bounds b_k(t) = 2c t^k/(τ^(k-1) k!) pass from one round to the next. Without "
            "the power of τ they would not; see Erratum 4.",
            "round[c1=c1, k=k, t=t]; monomials[k=k, t=t / tau]",
        ),
    ),
    notes=(
        "The thesis cites the forward direction and treats the backward one by Picard iteration. "
        "An integrating factor gives the same envelope in both directions. Of the iteration, "
        "only the recurrence of its bounds is checked, and completeness does not depend on it.",
        "That the solutions of a complete field form a dynamical system is recalled in section "
        "2.2, and is not part of the formal claim.",
        "The number of units is written n + r with any r >= 0, so that later statements can "
        "split the state.",
    ),
)
