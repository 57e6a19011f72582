"""Theorem 3.6: A-NDSs approximate every dynamical system, with the repair of Erratum 3."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given

CLOSE_PAIR = """exists(W, A, member(W, A) and forall(x in K, t, implies(
    -T <= t <= T, norm(phi(W, affine(A))(x)(t) - psi(x)(t)) < epsilon)))"""

STATEMENT = Statement(
    id="theorem-3.6",
    title="A-NDSs approximate any system",
    says="(1) A network without hidden units produces a dynamical system. (2) So does each pair "
    "of M_r^n. (3) Given a dynamical system ψ with the field Y, a compact set K, a time T and an "
    "error ε, some A-NDS stays within ε of ψ from every start in K, for |t| ≤ T.",
    section="3.3",
    order=20,
    fixed="psi, Y, K, T, epsilon",
    hypotheses=given(
        target="dynamical(psi) and field_of(Y, psi)", region="compact(K)", error="epsilon > 0"
    ),
    steps=(
        deduce(
            "target-solves",
            "forall(x, psi(x)(0) == x and solves(psi(x), Y))",
            "We begin with (3). The trajectories of the target ψ are the solutions of its field Y.",
            "target; dynamical-system[psi=psi]; group-law[psi=psi, Y=Y]",
        ),
        choose(
            "ball",
            "K1",
            """compact(K1) and forall(x in K, t, y,
                implies(-T <= t <= T, norm(y - psi(x)(t)) <= epsilon, y in K1))""",
            "Take a ball K₁ that holds those from K, for |t| ≤ T, with a margin of ε.",
            "region; compact-tube[psi=psi, K=K, T=T, epsilon=epsilon]",
        ),
        choose(
            "constant",
            "L",
            "L > 0 and lipschitz(Y, K1, L)",
            "On that ball Y has a Lipschitz constant L.",
            "ball; smooth-is-lipschitz[Y=Y, K=K1]",
        ),
        deduce(
            "room",
            """L * epsilon / (abs(exp(L * T) - 1) + 1) > 0
            and L * epsilon / (abs(exp(L * T) - 1) + 1) * (exp(L * T) - 1) < L * epsilon""",
            "We need a tolerance δ > 0 with δ (exp(LT) - 1) < Lε. This number is one.",
            "constant; error; absolute-value[t=exp(L * T) - 1]",
        ),
        choose(
            "tolerance",
            "delta",
            "delta > 0 and delta * (exp(L * T) - 1) < L * epsilon",
            "Fix such a δ. The thesis prints another bound; see Erratum 3.",
            "room",
        ),
        choose(
            "network",
            "S",
            "forall(x in K1, norm(output(S, x) - unleaked(Y)(x)) < delta)",
            "By Lemma 3.5, one layer S of hidden units supplies Y⁺(x) = Y(x) + x/τ to within δ "
            "on the ball.",
            "ball; tolerance; lemma-3.5[Y=unleaked(Y), K=K1, delta=delta]",
        ),
        compute(
            "field-error",
            "forall(x, -x / tau + output(S, x) - Y(x) == output(S, x) - unleaked(Y)(x))",
            "Put the leak back: the field Y₁(x) = -x/τ + Σ_g(S; x) misses Y by the same error.",
            "without-leak",
        ),
        deduce(
            "one-trajectory",
            """forall(Y1, xi, x in K, t, implies(
                forall(y, Y1(y) == -y / tau + output(S, y)), solves(xi, Y1), xi(0) == x,
                -T <= t <= T, norm(xi(t) - psi(x)(t)) < epsilon))""",
            "So Gronwall's estimate keeps each trajectory ξ of Y₁ from K within ε of the target's.",
            "staying-close[Y=Y, Y1=Y1, xi=psi(x), xi1=xi, K1=K1, L=L, T=T, delta=delta, "
            "epsilon=epsilon, t=t]; target-solves[x=x]; ball; constant; tolerance; network; "
            "field-error; error",
        ),
        deduce(
            "enough-units",
            "tracks(S, psi, K, T, epsilon)",
            "That is what it means for S to track ψ. We still need an A-NDS with the field Y₁.",
            "one-trajectory; tracking[S=S, psi=psi, K=K, T=T, epsilon=epsilon]",
        ),
        compute(
            "as-a-pair",
            """forall(V, A, x, X(lift(V, A), affine(A))(x)
                == -x / tau + V @ stack(1, g(x), g(Abar(A) @ x + a0(A))))""",
            "Put a layer's arguments into the rows of A, and its weights into the last r columns "
            "of V, with zeros before them. Make V the visible rows of a network, and fill in the "
            "hidden rows by (3.8). Then (3.9) is the field Y₁ of that layer.",
            "visible-field; affine-map; lifting",
        ),
        compute(
            "in-m",
            "forall(V, A, member(lift(V, A), A))",
            "By construction the pair is in M_r^n.",
            "membership; lifting",
        ),
        deduce(
            "approximation",
            f"forall(S1, implies(tracks(S1, psi, K, T, epsilon), size(S1) == r, {CLOSE_PAIR}))",
            "So a layer S₁ of r terms that tracks ψ gives a pair of M_r^n that meets (3.10).",
            "tracking[S=S1, psi=psi, K=K, T=T, epsilon=epsilon]; sum-as-product[S=S1]; as-a-pair; "
            "in-m; cor-3.4/field",
        ),
        deduce(
            "at-its-size",
            f"""forall(S1, implies(
                tracks(S1, psi, K, T, epsilon), size(S1) == r, for_some_r({CLOSE_PAIR})))""",
            "That pair is what (3) asks for, whatever the number r of hidden units.",
            "approximation[S1=S1]",
        ),
    ),
    conclusions=(
        deduce(
            "without-hidden-units",
            "forall(W, complete(F(W)))",
            "(1) is Proposition 3.1, since a complete field is a dynamical system (section 2.2).",
            "prop-3.1/complete",
        ),
        deduce(
            "with-hidden-units",
            "forall(W, A, implies(member(W, A), dynamical(phi(W, affine(A)))))",
            "(2) is Corollary 3.4.",
            "cor-3.4/system",
        ),
        deduce(
            "for-some-r",
            f"for_some_r({CLOSE_PAIR})",
            "(3): so we may take for r the size of our layer S.",
            "enough-units; target; region; error; sizes[S=S]; "
            "at-its-size[r=size(S), S1=S, psi=psi, Y=Y, K=K, T=T, epsilon=epsilon]",
        ),
    ),
    notes=(
        "The thesis has an interval J of times, which may be any within [-T, T].",
        "Parts (1) and (2) do not use the hypotheses, which are those of part (3).",
    ),
)
