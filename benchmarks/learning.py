"""``learn``: exact recovery, and forecasts beside PySINDy and a torchdiffeq neural ODE.

    python benchmarks/learning.py [recovery] [sparse] [neural] [samplings]

``sparse`` needs pysindy, and ``neural`` torch and torchdiffeq. ``samplings`` runs only when it is
named. Times are CPU seconds on one core.
"""

import os
import statistics
import sys
import warnings
from itertools import count, product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits
from timing import table, timed

from ands_symbolic import equivalent, learn, load
from ands_symbolic.fields.of_model import to_numpy

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from oracles.learn import quarter_model, sampled, solution  # noqa: E402

FIRST_SEED = 2000
MODELS = 20
SEEDS = 5
ADAM_STEPS = 3000
LEARNING_RATE = 0.03
"""On Van der Pol with noise, 0.01 and 0.1 both forecast worse."""
WINDOW = 6
LEARN_SECONDS = 600
"""Far more than any fit takes, so that a busy machine does not change the results."""
MOST_EVALUATIONS = 20_000
"""Of a fitted field along one forecast."""

SAMPLINGS = {
    "41 even samples on [0, 4]": {},
    "9 even samples on [0, 4]": {"times": np.linspace(0, 4, 9)},
    "30 random times on [0, 4]": {"times": lambda rng: np.sort(rng.uniform(0, 4, 30))},
    "21 on [0, 2], starts in [-1, 1]²": {"times": np.linspace(0, 2, 21), "box": (-1, 1)},
    "201 on [0, 10], integrated to 1e-8": {"times": np.linspace(0, 10, 201), "tolerance": 1e-8},
}


def fit(data, hidden, seed=0):
    return learn(data, hidden=hidden, seed=seed, timeout=LEARN_SECONDS)


def recovered(name):
    seconds, exact = [], 0
    for seed in range(FIRST_SEED, FIRST_SEED + MODELS):
        rng = np.random.default_rng(seed)
        model = quarter_model(rng)
        fitted, spent = timed(fit, sampled(model, rng, **SAMPLINGS[name]), 3)
        exact += equivalent(fitted.model, model).status == "proved"
        seconds.append(spent)
    return name, f"{exact} of {MODELS}", statistics.median(seconds), max(seconds)


def recovery(names=tuple(SAMPLINGS)[:1]):
    print("\nRandom irreducible models: n = 2, r = 3, quarters, 12 trajectories, tau fitted.")
    table(["sampling", "exactly equivalent", "median s", "slowest s"], map(recovered, names))


def samplings():
    recovery(tuple(SAMPLINGS)[1:])


def neural_ode(data, hidden, steps):
    """A tanh layer of n + r units with a linear bypass, so that it can express any of our fits.

    Adam with a cosine schedule, on standardised states and on all windows of the data at once;
    RK4 at the sampling step, which here is several times faster than the default dopri5.
    Training the windows' noisy starts too made its forecast of Van der Pol worse.
    """
    import torch
    from torchdiffeq import odeint

    torch.manual_seed(0)
    torch.set_num_threads(1)  # more threads are slower at this size
    t, x = data[0][0], np.stack([x for _, x in data])
    centre, scale, n = x.mean(axis=(0, 1)), x.std(axis=(0, 1)), x.shape[2]
    windows = torch.tensor((x - centre) / scale).unfold(1, WINDOW, 1).flatten(0, 1).permute(2, 0, 1)
    first, second = torch.nn.Linear(n, n + hidden), torch.nn.Linear(n + hidden, n)
    bypass = torch.nn.Linear(n, n, bias=False)
    layers = torch.nn.ModuleList([first, second, bypass]).double()

    def field(_, z):
        return second(torch.tanh(first(z))) + bypass(z)

    adam = torch.optim.Adam(layers.parameters(), lr=LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(adam, steps)
    times = torch.tensor(t[:WINDOW])
    for _ in range(steps):
        adam.zero_grad()
        torch.mean((odeint(field, windows[0], times, method="rk4") - windows) ** 2).backward()
        adam.step()
        schedule.step()
    return lambda _, x: scale * field(0, torch.tensor((x - centre) / scale)).detach().numpy()


def sindy(data, degree, threshold, smooth):
    import pysindy

    derivative = pysindy.SmoothedFiniteDifference if smooth else pysindy.FiniteDifference
    model = pysindy.SINDy(
        optimizer=pysindy.STLSQ(threshold=threshold, alpha=1e-5),
        feature_library=pysindy.PolynomialLibrary(degree),
        differentiation_method=derivative(order=4),
    )
    with warnings.catch_warnings(action="ignore"):
        model.fit([x for _, x in data], t=[t for t, _ in data])
    powers, weights = model.feature_library.powers_, model.coefficients()
    return lambda _, x: weights @ np.prod(x**powers, axis=1)


def forecast_error(field, times, truths, tolerance=1e-8):
    """Root mean square over unseen trajectories, relative to their spread; inf if one blows up."""
    try:
        misses = np.vstack([forecast(field, x[0], times, tolerance) - x for x in truths])
    except FloatingPointError:
        return float("inf")
    return float(np.sqrt(np.mean((misses / np.vstack(truths).std(axis=0)) ** 2)))


def forecast(field, start, times, tolerance):
    """Far from the data a fitted polynomial is so stiff that the integration would never end."""
    evaluations = count()

    def limited(t, x):
        if next(evaluations) > MOST_EVALUATIONS or not np.abs(x).max() < 1e4:
            raise FloatingPointError
        return field(t, x)

    path = solution(limited, start, times, tolerance)
    if len(path) < len(times):
        raise FloatingPointError
    return path


def systems():
    """Name, field, hidden units, the box of the starts, and the sampling times."""
    short = np.linspace(0, 4, 41)
    for seed in (FIRST_SEED, FIRST_SEED + 1):
        yield f"random model {seed}", quarter_model(np.random.default_rng(seed)), 3, (-2, 2), short
    yield "Van der Pol", lambda _, x: [x[1], (1 - x[0] ** 2) * x[1] - x[0]], 10, (-2, 2), short
    beer = load(ROOT / "examples" / "beer_oscillator.ands")
    yield "Beer's oscillator", beer, 2, (0, 5), np.linspace(0, 20, 41)


def best_sindy(data, _, noise, error):
    """With the settings that do best on the very trajectories that it is judged on.

    The time is that of this one fit, and then that of trying all settings.
    """
    settings = product((3, 5, 7), (0, 0.01, 0.1), (False, True) if noise else (False,))
    fits = [timed(sindy, data, *setting) for setting in settings]
    return *min((error(field), spent) for field, spent in fits), sum(spent for _, spent in fits)


def trained_network(data, hidden, _, error):
    network, spent = timed(neural_ode, data, hidden, ADAM_STEPS)
    return error(network), spent


def compared(peer, system, noise):
    name, field, hidden, box, times = system
    rng = np.random.default_rng(0)
    data = sampled(field, rng, times=times, box=box, noise=noise)
    truths = [solution(field, rng.uniform(*box, 2), times) for _ in range(20)]

    # Our search is random, so one seed would show its luck.
    fits = [timed(fit, data, hidden, seed) for seed in range(SEEDS)]
    ours = statistics.median(
        forecast_error(to_numpy(fitted.model), times, truths, tolerance=1e-12) for fitted, _ in fits
    )
    our_time = statistics.median(spent for _, spent in fits)
    its, *its_times = peer(data, hidden, noise, lambda found: forecast_error(found, times, truths))
    ratios = [spent / our_time for spent in its_times]
    return name, f"{noise:.0%}", hidden, ours, its, our_time, its_times[0], *ratios


def forecasts(name, peer, warm_up, *more):
    # No timing includes the imports, some of which wait for the first call.
    data = sampled(lambda _, x: -x, np.random.default_rng(0))
    fit(data, 0), warm_up(data)
    print(
        "\nForecasts from 20 unseen starts, after 12 trajectories of 41 samples. Errors are root"
        f"\nmean squares over the states' spread, and ours are medians of {SEEDS} seeds."
        "\ninf: a forecast blew up. A ratio is the peer's time over ours."
    )
    heads = ["our error", f"{name} error", "our s", f"{name} s", "ratio", *more]
    rows = (compared(peer, system, noise) for system in systems() for noise in (0, 0.01))
    table(["system", "noise", "r", *heads], rows)


def sparse():
    forecasts("PySINDy", best_sindy, lambda data: sindy(data, 3, 0, True), "ratio, all settings")


def neural():
    forecasts("neural ODE", trained_network, lambda data: neural_ode(data, 0, 1))


if __name__ == "__main__":
    os.environ["ANDS_WORKERS"] = "1"
    sections = {run.__name__: run for run in (recovery, sparse, neural, samplings)}
    with threadpool_limits(1):
        for section in sys.argv[1:] or ["recovery", "sparse", "neural"]:
            sections[section]()
