"""When two networks are one system in other coordinates, and at another speed."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS_IN_COORDINATES
from ands_symbolic.proofs.extensions.composed_sums import rewrites
from ands_symbolic.proofs.extensions.same_terms import reordered
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose

OLD_FIELD = "D @ x + total(S, x) + b"
NEW_FIELD = "D1 @ (M @ x + v) + total(U, M @ x + v) + b1"
CARRIES = f"forall(x, {NEW_FIELD} == s * (M @ ({OLD_FIELD})))"
AFFINE_PARTS = "D1 @ M == s * (M @ D) and D1 @ v + b1 == s * (M @ b)"

# The new field, brought back to the old coordinates and time.
LINEAR_PART, CONSTANT = "M2 @ (D1 @ M)", "M2 @ (D1 @ v + b1)"
BROUGHT_BACK = f"{LINEAR_PART} @ x + total(U1, x) + {CONSTANT}"


def _match(order: str, signs: str) -> str:
    return f"matches({order}, {signs}, S, U, M, v, s)"


def _definition(order: str, signs: str) -> str:
    return f"matching-units[sigma={order}, lam={signs}, S=S, U=U, M=M, v=v, s=s]"


UNITS_MATCH = f"exists(sigma, lam, {_match('sigma', 'lam')})"

STATEMENT = Statement(
    id="change-of-coordinates",
    title="One system in other coordinates",
    says="Let X(x) = Dx + Σ(S; x) + b and Y(y) = D₁y + Σ(U; y) + b₁, with pruned lists of units. "
    "Let M be invertible and s > 0. Then Y(Mx + v) = sM X(x) for all x exactly when D₁M = sMD, "
    "D₁v + b₁ = sMb, and the units match one to one with signs: the partner of a unit c tanh f "
    "has at Mx + v the argument ±f(x), and with the same sign the weight ±sMc.",
    section="5.2",
    order=230,
    fixed="D, S, b, D1, U, b1, M, M1, v, s",
    hypotheses=given(
        both_pruned="pruned(S) and pruned(U)", regular="undoes(M1, M)", forwards="s > 0"
    ),
    steps=(
        choose("slowed", "M2", "M2 == M1 / s", "Divide the inverse of M by s."),
        compute(
            "speeds-cancel",
            """forall(x, M2 @ (s * (M @ x)) == M1 @ (M @ x)
                and s * (M @ (M2 @ x)) == M @ (M1 @ x))""",
            "In a product of M₂ and sM, the factor s cancels.",
            "slowed; forwards",
        ),
        deduce(
            "inverse",
            "forall(x, y, iff(M2 @ y == x, y == s * (M @ x)))",
            "So M₂ is the inverse of sM.",
            "speeds-cancel[x=x]; speeds-cancel[x=y]; regular; invertibility[M=M, M1=M1]",
        ),
        choose(
            "pulled-back",
            "U1",
            rewrites("U1", "U"),
            "Bring the units of Y back to the coordinates and the time of X.",
            "composed-sums[U=U, M=M, v=v, M2=M2]",
        ),
        compute(
            "multiplied-out",
            f"""forall(x, y, M2 @ (D1 @ (M @ x + v) + y + b1)
                == {LINEAR_PART} @ x + M2 @ y + {CONSTANT})""",
            "Do the same to its linear part and its constant.",
        ),
        deduce(
            "one-frame",
            f"""forall(x, iff({NEW_FIELD} == s * (M @ ({OLD_FIELD})),
                {OLD_FIELD} == {BROUGHT_BACK}))""",
            "The change carries X to Y exactly when X is this field, in the same coordinates.",
            f"inverse[x={OLD_FIELD}, y={NEW_FIELD}]; pulled-back; "
            "multiplied-out[x=x, y=total(U, M @ x + v)]",
        ),
        compute(
            "brackets",
            f"""forall(x, {LINEAR_PART} @ x == M2 @ (D1 @ M @ x)
                and s * (M @ D) @ x == s * (M @ (D @ x)))""",
            "A product of matrices acts one factor after another.",
        ),
        deduce(
            "linear-parts",
            f"forall(x, iff(D @ x == {LINEAR_PART} @ x, D1 @ M @ x == s * (M @ D) @ x))",
            "So the linear parts of those two fields agree exactly when D₁M and sMD do.",
            "brackets[x=x]; inverse[x=D @ x, y=D1 @ M @ x]",
        ),
        compute(
            "scaling",
            "forall(rho, x, s * (M @ (rho * x)) == rho * (s * (M @ x)))",
            "A sign may be taken out of a product.",
        ),
        deduce(
            "weights",
            """forall(l in upto(size(U)), rho, x,
                iff(weight(U1, l) == rho * x, weight(U, l) == rho * (s * (M @ x))))""",
            "So the weights correspond in the same way, sign and all.",
            "pulled-back; scaling[rho=rho, x=x]; inverse[x=rho * x, y=weight(U, l)]",
        ),
        compute(
            "zero",
            "forall(x, implies(x == 0, s * (M @ x) == 0))",
            "Only the weight 0 is brought back to 0.",
        ),
        deduce(
            "still-separated",
            "separated(U1)",
            "The change is invertible, so the new arguments are still separated.",
            "both-pruned; pruning[S=U]; pulled-back; separation[S=U]; separation[S=U1]; regular; "
            "composed-functions[M=M, M1=M1, v=v]",
        ),
        deduce(
            "still-pruned",
            "pruned(U1)",
            "So the new list is pruned.",
            "still-separated; both-pruned; pruning; pulled-back; zero[x=0]; inverse[x=0]",
        ),
        suppose("carries", CARRIES, "First let the change carry X to Y."),
        deduce(
            "same-field",
            f"forall(x, {OLD_FIELD} == {BROUGHT_BACK})",
            "Then the two fields in x are equal.",
            "carries[x=x]; one-frame[x=x]",
        ),
        choose(
            "compared",
            "sigma2",
            f"D == {LINEAR_PART} and b == {CONSTANT} and {reordered('U1', 'sigma2')}",
            "So they have one linear part, one constant, and the same terms up to order and signs.",
            "same-field; both-pruned; still-pruned; "
            f"same-terms[D=D, S=S, b=b, D1={LINEAR_PART}, U=U1, b1={CONSTANT}]",
        ),
        deduce(
            "affine-parts",
            AFFINE_PARTS,
            "Multiply the first two of these by sM.",
            "compared; linear-parts; equal-maps[D=D1 @ M, D1=s * (M @ D)]; "
            "inverse[x=b, y=D1 @ v + b1]",
        ),
        choose(
            "signs",
            "lam2",
            """forall(k, lam2(k) == (1 if argument(U1, sigma2(k)) == argument(S, k)
                and weight(U1, sigma2(k)) == weight(S, k) else -1))""",
            "Record the sign between each unit and its partner.",
        ),
        compute(
            "times-a-sign",
            "forall(f, x, 1 * f == f and -1 * f == -f and 1 * x == x and -1 * x == -x)",
            "To multiply by 1 changes nothing, and to multiply by -1 negates.",
        ),
        deduce(
            "signed",
            """forall(k in upto(size(S)), sigma2(k) in upto(size(S))
                and argument(U1, sigma2(k)) == lam2(k) * argument(S, k)
                and weight(U1, sigma2(k)) == lam2(k) * weight(S, k))""",
            "The partner is the unit times that sign.",
            "compared; signs[k=k]; times-a-sign[f=argument(S, k), x=weight(S, k)]; "
            "permutations[sigma=sigma2, d=size(S)]",
        ),
        deduce(
            "units-match",
            _match("sigma2", "lam2"),
            "In terms of the units of Y, this is the matching that was claimed.",
            f"signed; signs; compared; pulled-back; weights; {_definition('sigma2', 'lam2')}",
        ),
        deduce(
            "necessary",
            f"implies({CARRIES}, {AFFINE_PARTS} and {UNITS_MATCH})",
            "So the three conditions are necessary.",
            "affine-parts; units-match",
            closes="carries",
        ),
        suppose(
            "conditions",
            f"{AFFINE_PARTS} and {UNITS_MATCH}",
            "Conversely, let the three conditions hold.",
        ),
        choose(
            "given-matching",
            "sigma3, lam3",
            _match("sigma3", "lam3"),
            "Take such a matching.",
            "conditions",
        ),
        compute(
            "odd",
            """forall(rho, f, x, y, implies(rho == 1 or rho == -1,
                tanh(value(rho * f, x)) * (rho * y) == tanh(value(f, x)) * y))""",
            "tanh is odd, so a sign on both the argument and the weight cancels.",
        ),
        deduce(
            "signed-back",
            """forall(k in upto(size(S)), (lam3(k) == 1 or lam3(k) == -1)
                and argument(U1, sigma3(k)) == lam3(k) * argument(S, k)
                and weight(U1, sigma3(k)) == lam3(k) * weight(S, k))""",
            "Brought back, each partner is the unit of X times its sign.",
            f"given-matching; {_definition('sigma3', 'lam3')}; pulled-back; "
            "permutations[sigma=sigma3, d=size(S)]; "
            "weights[l=sigma3(k), rho=lam3(k), x=weight(S, k)]",
        ),
        deduce(
            "same-values",
            "forall(x, k in upto(size(S)), term(U1, sigma3(k), x) == term(S, k, x))",
            "So it has the same values.",
            "signed-back[k=k]; one-term[x=x]; "
            "odd[rho=lam3(k), f=argument(S, k), x=x, y=weight(S, k)]",
        ),
        deduce(
            "same-sums",
            "forall(x, total(U1, x) == total(S, x))",
            "The order of the terms does not matter to their sum.",
            f"same-values[x=x]; given-matching; {_definition('sigma3', 'lam3')}; pulled-back; "
            "reordering[S=S, U=U1, sigma=sigma3, x=x]",
        ),
        deduce(
            "carried",
            CARRIES,
            "The linear parts and the constants agree too, so the change carries X to Y.",
            "same-sums[x=x]; conditions; linear-parts[x=x]; inverse[x=b, y=D1 @ v + b1]; "
            "one-frame[x=x]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            f"iff({CARRIES}, {AFFINE_PARTS} and {UNITS_MATCH})",
            "These are the two directions.",
            "necessary; carried",
            closes="conditions",
        ),
    ),
    notes=(
        OURS_IN_COORDINATES,
        "The manual writes P and q for M and v, and L for D. A list holds the visible units as "
        "well as the hidden ones. “Every network has a pruned list” shows how to get it.",
        'Related: Albertini and Sontag, "For neural networks, function determines form", 1993.',
    ),
)
