"""Calculus and differential equations (section 2.2). Nothing here is about networks."""

from ands_symbolic.proofs.writing import background, citation, definition

FACTS = (
    background("positive-tau", "tau > 0", "The time constant is positive."),
    background(
        "exponential",
        "exp(0) == 1 and forall(t, exp(t) > 0)",
        "The exponential is positive, and 1 at 0.",
    ),
    background(
        "exponential-increases",
        "forall(s, t, implies(s < t, exp(s) < exp(t)))",
        "The exponential increases.",
    ),
    definition("absolute-value", "forall(t, abs(t) == (t if t >= 0 else -t))", "The size of t."),
    background(
        "monomials",
        "forall(k, t, implies(k >= 0, velocity(monomial(k + 1), t) == monomial(k)(t)))",
        "The functions m_k(t) = t^k/k! each have the one before as their derivative.",
    ),
    background(
        "falling",
        """forall(chi, s, t, implies(
            s <= t, forall(t1, implies(s <= t1 <= t, velocity(chi, t1) <= 0)),
            chi(t) <= chi(s)))""",
        "A function whose derivative is nowhere positive on an interval does not increase there.",
    ),
    background(
        "rising",
        """forall(chi, s, t, implies(
            s <= t, forall(t1, implies(s <= t1 <= t, velocity(chi, t1) >= 0)),
            chi(t) >= chi(s)))""",
        "A function whose derivative is nowhere negative on an interval does not decrease there.",
    ),
    background(
        "constant-curve",
        "forall(zeta, implies(forall(s, velocity(zeta, s) == 0), forall(t, zeta(t) == zeta(0))))",
        "A curve whose velocity is always 0 stays where it is.",
    ),
    background(
        "equal-curves",
        "forall(u, u1, implies(forall(t, u(t) == u1(t)), u == u1))",
        "Two curves of states that agree at all times are one curve.",
    ),
    background(
        "equal-visible-curves",
        "forall(xi, xi1, implies(forall(t, xi(t) == xi1(t)), xi == xi1))",
        "Two curves of visible states that agree at all times are one curve.",
    ),
    definition(
        "solution",
        "forall(u, Z, iff(solves(u, Z), forall(t, velocity(u, t) == Z(u(t)))))",
        "A curve of states solves a field if its velocity is always the field's value.",
    ),
    definition(
        "visible-solution",
        "forall(xi, Y, iff(solves(xi, Y), forall(t, velocity(xi, t) == Y(xi(t)))))",
        "A curve of visible states solves a field if its velocity is always the field's value.",
    ),
    definition(
        "partial-solution",
        """forall(u, Z, s, iff(
            solves_until(u, Z, s),
            forall(t, implies(0 <= t <= s or s <= t <= 0, velocity(u, t) == Z(u(t))))))""",
        "The curve solves the field between the times 0 and s; s may be negative.",
    ),
    definition(
        "completeness",
        "forall(Z, iff(complete(Z), forall(p, exists(u, solves(u, Z) and u(0) == p))))",
        "A field is complete if a solution for all time starts from every point.",
        explains="complete",
    ),
    definition(
        "dynamical-system",
        """forall(psi, iff(
            dynamical(psi),
            forall(x, psi(x)(0) == x) and forall(x, s, t, psi(psi(x)(t))(s) == psi(x)(s + t))))""",
        "ψ[x] is the trajectory from x. It starts at x, and running for t and then s is running "
        "for s + t.",
        explains="dynamical",
    ),
    definition(
        "field-of-a-system",
        "forall(Y, psi, iff(field_of(Y, psi), forall(x, velocity(psi(x), 0) == Y(x))))",
        "The field of a system gives the velocity with which each curve starts.",
        explains="field_of",
    ),
    definition(
        "lipschitz-condition",
        """forall(Y, K, L, iff(
            lipschitz(Y, K, L), forall(x in K, y in K, norm(Y(x) - Y(y)) <= L * norm(x - y))))""",
        "On K, the field changes at most L times as much as the point.",
        explains="lipschitz",
    ),
    background("zero-length", "norm(0) == 0", "‖·‖ is the Euclidean norm, so that of 0 is 0."),
    background(
        "smooth-is-lipschitz",
        "forall(Y, K, implies(compact(K), exists(L, L > 0 and lipschitz(Y, K, L))))",
        "A smooth field is Lipschitz on every compact set.",
    ),
    background(
        "compact-tube",
        """forall(psi, K, T, epsilon, implies(compact(K), exists(K1, compact(K1) and forall(
            x in K, t, y,
            implies(-T <= t <= T, norm(y - psi(x)(t)) <= epsilon, y in K1)))))""",
        "A continuous image of a compact set is bounded, so a closed ball holds all that is near "
        "it.",
    ),
    background(
        "first-time",
        """forall(xi, xi1, t, epsilon, implies(
            norm(xi(0) - xi1(0)) < epsilon, norm(xi(t) - xi1(t)) >= epsilon,
            exists(s, (0 <= s <= t or t <= s <= 0) and norm(xi(s) - xi1(s)) == epsilon and forall(
                t1, implies(0 <= t1 <= s or s <= t1 <= 0, norm(xi(t1) - xi1(t1)) <= epsilon)))))""",
        "The distance between two curves is continuous, so it reaches a level for a first time.",
    ),
    citation(
        "uniqueness",
        "forall(Z, u, u1, implies(solves(u, Z), solves(u1, Z), u(0) == u1(0), u == u1))",
        "uniqueness for ODEs: a smooth field has at most one solution from each state.",
    ),
    citation(
        "visible-uniqueness",
        "forall(Y, xi, xi1, implies(solves(xi, Y), solves(xi1, Y), xi(0) == xi1(0), xi == xi1))",
        "uniqueness for ODEs: the same, for a field on the visible states.",
    ),
    citation(
        "continuation",
        """forall(Z, implies(not complete(Z), exists(p, T, forall(B, exists(
            u, s, i,
            u(0) == p and -T <= s <= T and solves_until(u, Z, s) and abs(u(s)[i]) > B)))))""",
        "existence and continuation for ODEs: a solution of a smooth field can end in finite "
        "time only by leaving every bounded set (Hirsch and Smale, 1974).",
    ),
    citation(
        "group-law",
        """forall(psi, Y, implies(
            forall(x, psi(x)(0) == x), field_of(Y, psi),
            iff(dynamical(psi), forall(x, solves(psi(x), Y)))))""",
        "flows of vector fields: smooth curves, one from each point, form a dynamical system "
        "exactly when each solves the field of their initial velocities "
        "(Matsushima, 1972).",
    ),
)
