"""Any bias and any lists of units make a representation."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="assembling",
    title="Lists make a representation",
    says="Any bias, any terms in x₁ to x_n and any further terms are the bias, the visible units "
    "and the hidden units of some representation.",
    section="5.2",
    order=155,
    fixed="b, S",
    hypotheses=given(
        visible_terms="size(S) == n and forall(j in upto(n), argument(S, j) == unit(j))"
    ),
    steps=(
        compute(
            "blocks",
            """forall(D, C, A, w0v(lift(beside(b, D, C), A)) == b
                and Wvv(lift(beside(b, D, C), A)) == D and Wvh(lift(beside(b, D, C), A)) == C)""",
            "Put the bias and two matrices of weights side by side, as the visible rows of W.",
            "lifting",
        ),
        deduce(
            "from-matrices",
            """forall(D, C, A, exists(mu,
                bias(mu) == b and visible(mu) == columns(D) and hidden(mu) == columns(C, A)))""",
            "That pair is a representation whose weights are the columns of those matrices.",
            "blocks[D=D, C=C, A=A]; weights-of-a-pair[W=lift(beside(b, D, C), A), A=A]",
        ),
        deduce(
            "at-its-size",
            """forall(U1, implies(size(U1) == r,
                exists(mu, bias(mu) == b and visible(mu) == S and hidden(mu) == U1)))""",
            "Lists of n and of r terms are the columns of such matrices.",
            "visible-terms; lists-as-matrices; from-matrices",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "forall(U, exists(mu, bias(mu) == b and visible(mu) == S and hidden(mu) == U))",
            "Take for r the number of hidden terms.",
            "visible-terms; sizes; at-its-size[r=size(U), U1=U, b=b, S=S]",
        ),
    ),
    notes=(OURS,),
)
