"""Lemma 3.5: universal approximation, which the thesis takes from the literature."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import cite, given

STATEMENT = Statement(
    id="lemma-3.5",
    title="Universal approximation",
    says="On a compact set, a finite sum of terms c_k g(f_k(x)) with affine f_k comes as close "
    "as we like to any given continuous function.",
    section="3.3",
    order=10,
    fixed="Y, K, delta",
    hypotheses=given(region="compact(K)", tolerance="delta > 0"),
    conclusions=(
        cite(
            "conclusion",
            "exists(S, forall(x in K, norm(output(S, x) - Y(x)) < delta))",
            "One hidden layer is enough, if it may be as wide as needed.",
            "Cybenko; Funahashi; Hornik, Stinchcombe and White",
            "bounded-activation; varying-activation",
        ),
    ),
    notes=(
        "The formal claim is the case that Theorem 3.6 needs: a smooth function with n values, "
        "each of which the lemma approximates.",
    ),
)
