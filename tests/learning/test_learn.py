import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from oracles.learn import quarter_model, sampled, solution
from scipy.signal import lfilter

from ands_symbolic import BadInput, Undecided, canonical, equivalent, learn, loads
from ands_symbolic.fields.of_model import to_numpy
from ands_symbolic.formats.trajectories import read_trajectories
from ands_symbolic.learning.estimation import search
from ands_symbolic.learning.estimation.frame import normalised
from ands_symbolic.learning.estimation.network import Candidate
from ands_symbolic.learning.estimation.shooting import Estimate
from ands_symbolic.learning.estimation.stepping import Stepper
from ands_symbolic.model.activations import TANH

SMALL = "x' = -x + 2*tanh(y) + tanh(x + y/2 + 1)\ny' = -y - 2*tanh(x) + {}*tanh(x + y/2 + 1)"
TRUTH = loads(SMALL.format("1/4"))


@pytest.fixture(autouse=True)
def one_worker(monkeypatch):
    monkeypatch.setenv("ANDS_WORKERS", "1")


def samples(model=TRUTH, seed=0, **options):
    options = {"count": 6, "times": np.linspace(0, 3, 16)} | options
    return sampled(model, np.random.default_rng(seed), **options)


def fit(data, **options):
    return learn(data, **{"hidden": 1, "states": "x,y"} | options)


def is_exactly(fitted, model):
    return equivalent(fitted.model, model).status == "proved" and fitted.simple == fitted.weights


def test_a_random_model_comes_back_exactly_in_canonical_form():
    rng = np.random.default_rng(2)
    model = quarter_model(rng)
    fitted = learn(sampled(model, rng), hidden=3)
    assert is_exactly(fitted, model) and not fitted.warnings
    assert (fitted.model.w, fitted.model.a) == (canonical(model).w, canonical(model).a)


@pytest.mark.parametrize(
    "options",
    [
        {"times": np.linspace(0, 4, 5), "count": 10},
        {"times": lambda rng: np.sort(rng.uniform(0, 3, 12))},
        {"times": np.array([0, 0.3]), "count": 30},
        {"times": np.r_[np.linspace(0, 2, 12), 60, 60.2], "tolerance": 1e-8},
    ],
    ids=["coarse", "uneven", "pairs", "a long pause"],
)
def test_samplings(options):
    assert is_exactly(fit(samples(**options)), TRUTH)


def test_hidden_units_are_chosen_and_spare_ones_dropped():
    chosen = fit(samples(), hidden=None)
    assert is_exactly(chosen, TRUTH) and chosen.held_out[1] < 1e-8 < chosen.held_out[0]
    curve = loads("x' = -x + 2*tanh(3x - 1)")
    assert learn(samples(curve, n=1, noise=0.003, count=8)).model.r == 1
    generous = fit(samples(), hidden=2)
    assert is_exactly(generous, TRUTH) and "Only 1 of the 2" in generous.warnings[0]


@pytest.mark.parametrize("tau", ["each", "1,2.5", [1, "5/2"]])
def test_logistic_with_a_tau_for_each_state(tau):
    model = loads("x' = -x + 3*sigmoid(2y - x + 1)\n2.5*y' = -y - 4*sigmoid(x) + 1")
    fitted = fit(samples(model), tau=tau, activation="logistic")
    assert is_exactly(fitted, model) and fitted.model.activation == "logistic"


def test_states_far_from_the_origin_and_of_different_scales():
    near = loads("x' = -x + tanh(x - y + 1/2)\ny' = -y + 2*tanh(x - y + 1/2)")
    data = [(1000 * t + 1e6, x * [1e-3, 1e4] + [500, 0]) for t, x in samples(near)]
    unit = "tanh(1000*(x - 500) - y/10000 + 1/2)"
    far = loads(f"1000*x' = 500 - x + {unit}/1000\n1000*y' = -y + 20000*{unit}")
    fitted = fit(data)
    t, x = data[0]
    assert np.allclose(solution(fitted.model, x[0], t), solution(far, x[0], t), rtol=0, atol=1e-3)
    assert fitted.residuals["x"] < 1e-10 and "set to 0" in fitted.warnings[0]


def test_a_sharp_visible_unit_is_kept_where_the_data_show_it():
    model = loads("x' = -x/100 + tanh(y) + 1/4\ny' = -y/100 - tanh(x)")
    data = samples(model, count=4, box=(-100, 100), times=np.arange(150.0), tolerance=1e-10)
    assert is_exactly(fit(data, hidden=0), model)


@pytest.mark.parametrize(("weight", "value"), [("0.2500001", 0.2500001), ("sqrt(2)", 2**0.5)])
def test_a_weight_that_is_not_simple_is_not_made_so(weight, value):
    fitted = fit(samples(loads(SMALL.format(weight))))
    assert to_numpy(fitted.model).weights[1, 2] == pytest.approx(value, abs=1e-9)
    assert fitted.model.a == TRUTH.a


def test_correlated_noise_does_not_hide_a_weight_that_is_nearly_simple():
    rng = np.random.default_rng(0)
    data = [
        (t, x + 1e-5 * lfilter([1], [1, -0.8], rng.normal(size=x.shape), axis=0))
        for t, x in samples(loads(SMALL.format("0.2503")), times=np.linspace(0, 5, 26))
    ]
    fitted = fit(data)
    assert to_numpy(fitted.model).weights[1, 2] == pytest.approx(0.2503, abs=5e-5)
    assert fitted.residual < 2e-5 and 1e-5 < fitted.within < 1e-2


def test_a_short_record_gets_a_hidden_unit():
    t = np.linspace(0, 10, 25)
    growth = 500 / (1 + 49 * np.exp(-0.9 * t)) + 3 * np.random.default_rng(0).normal(size=25)
    fitted = learn((t, growth))
    assert fitted.model.r and fitted.residual < 4


def test_the_picture_shows_the_flow_between_samples_but_not_across_a_pause():
    data = samples(times=np.r_[np.linspace(0, 4, 5), 60, 61], count=10)
    fitted = fit(data)
    assert fitted.starts[0].tolist() == [0, 5]
    t, x = fitted.plot().axes[0].lines[1].get_data()
    t, first = np.unique(t[np.isfinite(x)], return_index=True)
    assert len(t) > 40 and np.isnan(x).any() and not ((t > 4) & (t < 60)).any()
    assert np.allclose(x[np.isfinite(x)][first], solution(TRUTH, data[0][1][0], t)[:, 0], atol=1e-5)


def test_noise_gives_no_rationals_and_the_residual_is_what_it_says():
    data = samples(noise=0.01)
    fitted = fit(data)
    assert fitted.simple == 0
    again = [solution(fitted.model, x[0], t) for (t, _), x in zip(data, fitted.paths, strict=True)]
    misses = np.vstack([x for _, x in data]) - np.vstack(again)
    assert fitted.residual == pytest.approx(np.sqrt(np.mean(misses**2)), rel=1e-3)
    clean = np.vstack([x for _, x in samples()])
    assert np.std(np.vstack(again) - clean) < fitted.residual / 2


def test_a_field_outside_the_family_is_forecast():
    def van_der_pol(_, x):
        return [x[1], (1 - x[0] ** 2) * x[1] - x[0]]

    fitted = fit(samples(van_der_pol, count=8), hidden=12)
    t = np.linspace(0, 3, 16)
    miss = solution(fitted.model, [1, 1], t) - solution(van_der_pol, [1, 1], t)
    assert fitted.simple == 0 and np.abs(miss).max() < 0.01


def test_data_on_an_invariant_line_leave_weights_free():
    line = samples(loads("x' = -x + 2*tanh(x)"), n=1)
    fitted = fit([(t, np.hstack([x, x])) for t, x in line], hidden=0)
    assert "spans only 2 of 3" in fitted.warnings[0] and fitted.simple < fitted.weights
    still, spans = learn((range(9), np.ones((9, 2)))).warnings
    assert "x1, x2 never change" in still and "spans only 1 of 3" in spans


def test_noise_does_not_hide_an_unstable_invariant_line():
    model = loads("x' = -x + 2*tanh(x) - tanh(y)/2\ny' = -y + 2*tanh(y) - tanh(x)/2")
    t = np.linspace(0, 4, 31)
    for seed in range(3):
        noise = 1e-6 * np.random.default_rng(seed).normal(size=(4, 31, 2))
        paths = [solution(model, [a, a], t) for a in (-3, -0.2, 0.1, 2.5)] + noise
        assert "spans only 2 of 3" in fit([(t, x) for x in paths], hidden=0).warnings[0]


def test_a_random_walk_is_called_a_poor_fit():
    walk = np.random.default_rng(0).normal(size=(300, 2)).cumsum(axis=0)
    assert any("poor" in warning for warning in fit((range(300), walk), hidden=0).warnings)


def test_the_residual_covers_samples_that_the_fit_left_out(monkeypatch):
    monkeypatch.setattr("ands_symbolic.learning.learn._POLISH_ENTRIES", 12_000)
    data = samples(times=np.linspace(0, 3, 200), noise=0.01)
    fitted = fit(data)
    noise = 0.01 * np.vstack([x for _, x in data]).std(axis=0)
    assert list(fitted.residuals.values()) == pytest.approx(noise, rel=0.08)


def test_ties_end_the_search_only_at_a_minimum_that_leaves_noise():
    net, data = random_network()
    noise = Estimate(net, data.y, error=0.01, score=-100, correlation=0, with_spares=0.0099)

    def is_settled(estimate, have_parents):
        minima = search.Minima()
        for has_parent in have_parents:
            minima.add(estimate, has_parent)
        return minima.is_settled

    assert is_settled(noise, [False, False, True])
    assert not is_settled(noise, [False, True]) and not is_settled(noise, [False] * 4)
    for doubtful in (replace(noise, correlation=0.8), replace(noise, with_spares=0.008)):
        assert not is_settled(doubtful, [False, False, True])


def test_workers_do_not_change_the_result():
    data = samples(noise=0.01)
    with ThreadPoolExecutor(3) as executor:
        assert fit(data, executor=executor).to_json() == fit(data).to_json()


def test_out_of_time(monkeypatch):
    with pytest.raises(Undecided, match="time limit of 1e-09 s"):
        fit(samples(), timeout=1e-9)

    def expire_after_one_round(self, *args):
        original(self, *args)
        self.budget = self.budget.share(0)

    original = search.FitSearch._round
    monkeypatch.setattr(search.FitSearch, "_round", expire_after_one_round)
    assert "cut the search short" in fit(samples(noise=0.01)).warnings[-1]


def test_the_result_pickles_and_displays():
    fitted = pickle.loads(pickle.dumps(fit(samples())))
    assert repr(fitted).startswith("fitted: 1 hidden unit,") and "proved" not in repr(fitted)
    assert r"\tanh" in fitted._repr_latex_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hidden": -1}, "whole number"),
        ({"hidden": 1.5}, "whole number"),
        ({"hidden": 50}, "too few"),
        ({"hidden": 10**9}, "past the limit"),
        ({"seed": -1}, "whole number"),
        ({"tau": 0}, "positive"),
        ({"tau": "fit"}, "tau must be a number"),
        ({"tau": [1, 2, 3]}, "3 entries"),
        ({"activation": "relu"}, "relu"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(BadInput, match=message):
        fit((np.arange(20), np.random.default_rng(0).normal(size=(20, 2))), **options)


def random_network():
    frame, data = normalised(read_trajectories(samples()), None, True, TANH, np.empty(0, bool))
    rng = np.random.default_rng(1)
    return Candidate(frame.family, *(rng.normal(size=s) for s in (2, (2, 6), (3, 3)))), data


def test_sensitivities_agree_with_differences():
    net, data = random_network()
    z = data.y[data.left]
    stepper = Stepper(data.h, data.inputs[data.left], 8 + np.arange(len(z)) % 3, precise=True)
    _, by_start, by_weights = stepper.linearised(net, z, weights=True)
    for j, step in enumerate(1e-6 * np.eye(len(net.weights))):
        up, down = (stepper.flow(net.with_weights(net.weights + s), z) for s in (step, -step))
        assert np.allclose((up - down) / 2e-6, by_weights[j].T, atol=1e-5)
    for j, step in enumerate(1e-6 * np.eye(2)):
        difference = stepper.flow(net, z + step) - stepper.flow(net, z - step)
        assert np.allclose(difference / 2e-6, by_start[:, j].T, atol=1e-5)


def test_minima_are_told_apart_modulo_the_group():
    net, data = random_network()
    image = net.in_search_set()
    assert (image.w[0, 3:] > 0).all() and (np.diff(image.a[:, 0]) > 0).all()
    assert np.allclose(*(each.features(data.y) @ each.w.T for each in (image, net)))
    assert not np.allclose(image.a, net.a) and search.same_orbit(image, net)
    assert not search.same_orbit(replace(net, a=net.a + 0.2), net)
