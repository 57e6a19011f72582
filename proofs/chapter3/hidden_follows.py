"""The remark after Proposition 3.3, with the repair of Erratum 8."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce, given

STRICTLY_MONOTONE = """forall(s, t, implies(s < t, g(s) < g(t)))
    or forall(s, t, implies(s < t, g(s) > g(t)))"""
FULL_RANK = "forall(eta, implies(Wvh(W) @ eta == 0, eta == 0))"
ON_THE_GRAPH = "forall(x, t, hid(state(W, h, x)(t)) == h(vis(state(W, h, x)(t))))"

STATEMENT = Statement(
    id="hidden-follows",
    title="The hidden state stays at h",
    says="Let Wvh have rank r, and let g be strictly monotone. If the pair produces a dynamical "
    "system, its hidden state is always h of its visible state.",
    section="3.2",
    order=25,
    fixed="W, h",
    hypotheses=given(
        strictly_monotone=STRICTLY_MONOTONE, full_rank=FULL_RANK, system="dynamical(phi(W, h))"
    ),
    steps=(
        deduce(
            "one-to-one",
            "forall(p, q, implies(g(p) == g(q), p == q))",
            "A strictly monotone g takes no value twice, so the outputs determine the state.",
            "strictly-monotone; entrywise; equal-states[p=p, q=q]",
        ),
        compute(
            "blocks",
            """forall(p, eta, g(p) == stack(g(vis(p)), g(hid(p)))
                and g(stack(vis(p), eta)) == stack(g(vis(p)), g(eta))
                and hid(stack(vis(p), eta)) == eta
                and iff(g(eta) - g(hid(p)) == 0, g(eta) == g(hid(p))))""",
            "Compare a state p with the one whose hidden part is η instead.",
        ),
        deduce(
            "noticed",
            "forall(p, eta, implies(Wvh(W) @ (g(eta) - g(hid(p))) == 0, hid(p) == eta))",
            "At rank r, W^vh sends only 0 to 0. So if the visible units feel no difference, the "
            "outputs agree, and then the states do.",
            "full-rank[eta=g(eta) - g(hid(p))]; blocks[p=p, eta=eta]; "
            "one-to-one[p=p, q=stack(vis(p), eta)]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            ON_THE_GRAPH,
            "By Proposition 3.3 they feel no difference between the hidden state and h.",
            "system; prop-3.3/criterion[W=W, h=h]; noticed",
        ),
    ),
    notes=("Rank r is written as: W^vh sends only 0 to 0.",),
)
