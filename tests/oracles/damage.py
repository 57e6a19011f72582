"""Damage to a certificate."""

import copy
import json
import re

NUMBER = re.compile(r"(?<![\w.^])\d+(?:\.\d+)?(?:e[-+]?\d+)?")
FACTORS = (-1, 0, 1 / 8, 1 / 2, 0.9, 0.99, 1 - 1e-5, 1 + 1e-5, 1.01, 1.1, 1.5, 2, 8)
SHIFTS = (-2, -1, -0.3, -0.01, 0.01, 0.3, 1, 2)
SWAPS = [
    ("proved", "refuted"),
    ("tanh", "logistic", "atan"),
    ("fold", "hopf", "pitchfork", "transcritical"),
    ("avoid", "end_in"),
    ("coordinates", "time"),
    ("forward", "backward", "every scale"),
]


def places(data, path=()):
    yield path
    children = (
        data.items()
        if isinstance(data, dict)
        else enumerate(data)
        if isinstance(data, list)
        else ()
    )
    for key, child in children:
        yield from places(child, (*path, key))


def damaged(certificate, rng):
    data = copy.deepcopy(certificate)
    if rng.random() < 0.1:
        data["verdict"] = {"proved": "refuted", "refuted": "proved"}[data["verdict"]]
    *path, key = rng.choice(list(places(data))[1:])
    parent = data
    for step in path:
        parent = parent[step]
    old = parent[key]
    if rng.random() < 0.1:
        del parent[key]
    elif rng.random() < 0.1:
        parent[key] = rng.choice([None, [], {}, True, 0, "x", 1.5, [old]])
    elif isinstance(old, str):
        near = [f"-({old})", f"{old} + 1e-30", "0", "1", "-1", "2", "a", "logistic", "tanh"]
        parent[key] = rng.choice(near)
    elif isinstance(old, int):
        parent[key] = rng.choice([old + 1, old - 1, -old, 0])
    elif isinstance(old, list):
        parent[key] = rng.choice([old[::-1], old[1:], old + old[:1]])
    return data


def mutated(certificate, others, rng):
    """A copy with up to three changes that keep its form, so that many reach the mathematics.

    Each key is as likely as its neighbours, however much evidence lies below them.
    """
    data = copy.deepcopy(certificate)
    for _ in range(rng.choice([1, 1, 2, 3])):
        parent, key = data, rng.choice([key for key in data if key not in ("format", "kind")])
        donor = rng.choice(others).get(key)
        while isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.85:
            parent = parent[key]
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            try:
                donor = donor[key]
            except (LookupError, TypeError):
                donor = None
        is_grafted = donor is not None and rng.random() < 0.15
        parent[key] = copy.deepcopy(donor if is_grafted else _varied(parent[key], rng))
    return data


def _varied(old, rng):
    if isinstance(old, bool):
        return not old
    if isinstance(old, int):
        return rng.choice([old + 1, old - 1, -old, 2 * old, old // 2])
    if isinstance(old, float):
        return old * rng.choice(FACTORS) if rng.random() < 0.6 else old + rng.choice(SHIFTS)
    if isinstance(old, str):
        return _reworded(old, rng)
    if isinstance(old, list) and old:
        k = rng.randrange(len(old))
        return rng.choice(
            [old[:k] + old[k + 1 :], [*old, old[k]], old[k:] + old[:k], old[:k], None]
        )
    if isinstance(old, dict) and old:
        gone = rng.choice(list(old))
        return {key: x for key, x in old.items() if key != gone}
    return old


def _reworded(old, rng):
    if words := next((words for words in SWAPS if old in words), None):
        return rng.choice([word for word in words if word != old])
    if (numbers := list(NUMBER.finditer(old))) and rng.random() < 0.85:
        found = rng.choice(numbers)
        return f"{old[: found.start()]}{_varied(float(found[0]), rng):.12g}{old[found.end() :]}"
    swaps = {"<": ">", ">": "<", "+": "-=.", "-": "+", "=": "+.", ".": "+=", "a": "b+.", "b": "a+="}
    if spots := [k for k, letter in enumerate(old) if letter in swaps]:
        k = rng.choice(spots)
        return old[:k] + rng.choice(swaps[old[k]]) + old[k + 1 :]
    return f"-({old})"


def edited(certificate, changes):
    """A copy with new values, or functions of the old ones, at paths such as "model.W.1.0"."""
    certificate = json.loads(json.dumps(certificate))
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        container = certificate
        for step in steps:
            container = container[step]
        container[last] = value(container[last]) if callable(value) else value
    return certificate


def nudged(certificate, *matrices):
    """A copy for each entry of the matrices at these paths, with that entry 1e-30 larger."""
    for path in matrices:
        rows = certificate
        for step in path.split("."):
            rows = rows[int(step) if step.isdigit() else step]
        for i, row in enumerate(rows):
            for j in range(len(row)):
                yield edited(certificate, {f"{path}.{i}.{j}": lambda x: f"{x} + 1e-30"})
