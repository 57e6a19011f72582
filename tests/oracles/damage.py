"""Damage to a certificate."""

import copy
import json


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
