"""The laws of chapters 4 and 5 on constructed models, against mpmath evaluation of the fields."""

from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import search as oracle

from ands_symbolic import (
    Pair,
    Symmetry,
    canonical,
    disguise,
    equivalent,
    member,
    minimal,
    minimal_models,
    orbit,
    reduce,
)
from ands_symbolic.algebra.group import elements, order
from ands_symbolic.algebra.operations import applicable, apply
from ands_symbolic.search import strategies as S

EVERY_KIND = {"activation": S.ACTIVATIONS, "linear": S.LINEAR_PARTS}
TINY = st.integers(-1, 1)
"""Weights with which units often coincide."""

MODELS = (
    S.representations(**EVERY_KIND)
    | S.representations((1, 2), (2, 5), weights=TINY, activation=S.ACTIVATIONS)
    | S.reducible_representations((1, 2), **EVERY_KIND)
)
IRREDUCIBLE = S.irreducible_representations(**EVERY_KIND)
few = settings(max_examples=20)


def acted(models):
    return models.flatmap(lambda m: st.tuples(st.just(m), S.symmetries(m.r)))


def entries(mu):
    return mu.linear, mu.w, mu.a


@given(acted(MODELS))
def test_every_symmetry_keeps_the_field(case):
    mu, gamma = case
    assert oracle.same_field(mu, gamma(mu))


@few
@given(acted(S.member_pairs(activation=S.ACTIVATIONS)))
def test_every_symmetry_keeps_membership(case):
    pair, gamma = case
    moved = gamma(pair)
    assert oracle.keeps_graph(moved) and member(moved).status == "proved"
    assert moved == Pair.lift(gamma(pair.representation()))


@few
@given(acted(S.nonmember_pairs(activation=S.ACTIVATIONS)))
def test_no_symmetry_brings_a_pair_into_m(case):
    pair, gamma = case
    assert not oracle.keeps_graph(gamma(pair)) and member(gamma(pair)).status == "refuted"


@given(st.integers(0, 6).flatmap(lambda r: st.tuples(*[S.symmetries(r)] * 3)))
def test_the_group_laws(triple):
    f, g, h = triple
    identity = Symmetry.identity(f.r)
    assert (f * g) * h == f * (g * h)
    assert f * identity == f == identity * f
    assert f * f.inverse() == identity == f.inverse() * f
    assert (f * g).to_permutation() == g.to_permutation() * f.to_permutation()


@few
@given(MODELS, st.data())
def test_the_group_acts(mu, data):
    g, h = (data.draw(S.symmetries(mu.r)) for _ in range(2))
    assert (g * h)(mu) == g(h(mu))
    assert g.inverse()(g(mu)) == mu


@few
@given(S.representations(1, (0, 3), weights=TINY, activation=S.ACTIVATIONS))
def test_an_orbit_is_what_the_whole_group_reaches(mu):
    reached = {entries(gamma(mu)) for gamma in elements(mu.r)}
    listed = list(map(entries, orbit(mu)))
    assert set(listed) == reached and len(listed) == len(reached) == orbit(mu).size


@given(MODELS)
def test_the_canonical_form_keeps_the_field_lies_in_b_and_is_idempotent(mu):
    form = canonical(mu)
    assert oracle.same_field(mu, form)
    assert all(w > (0,) * mu.n for w in form.outgoing) and list(form.a) == sorted(set(form.a))
    assert not applicable(form)
    assert entries(canonical(form)) == entries(form)


@given(acted(MODELS))
def test_the_canonical_form_is_constant_on_orbits(case):
    mu, gamma = case
    assert entries(canonical(gamma(mu))) == entries(canonical(mu))


@few
@given(IRREDUCIBLE, st.data())
def test_the_canonical_form_is_constant_on_padded_models(mu, data):
    forms = [
        mu,
        data.draw(S.padded(mu)),
        disguise(mu, seed=data.draw(st.integers())),
        mu.with_tanh(),
    ]
    assert len(set(map(canonical, forms))) == 1
    assert canonical(forms[1]).r == canonical(forms[2]).r == mu.r


@few
@given(st.lists(S.representations(1, (0, 2), weights=TINY, linear="one"), min_size=4, max_size=4))
def test_canonical_forms_are_equal_exactly_when_the_fields_are(models):
    for k, first in enumerate(models):
        for second in models[:k]:
            same = oracle.same_field(first, second, digits=60)
            assert (canonical(first) == canonical(second)) == same
            assert equivalent(first, second).status == ("proved" if same else "refuted")


@given(MODELS, st.randoms(use_true_random=False))
def test_reduction_in_any_order_ends_in_one_orbit(mu, random):
    end = mu
    while operations := applicable(end):
        end = apply(end, random.choice(operations))
    assert oracle.same_field(mu, end)
    reduced = reduce(mu).model
    assert end.r == reduced.r
    assert equivalent(end, reduced).symmetry(end) == reduced


@few
@given(S.irreducible_representations(r=(0, 2), **EVERY_KIND), st.data())
def test_the_minimal_models_are_one_free_orbit(mu, data):
    models = list(minimal_models(data.draw(S.padded(mu))))
    assert len(set(map(entries, models))) == order(mu.r) and mu in models
    assert all(minimal(model).status == "proved" for model in models)
    assert oracle.same_field(mu, models[-1])
