"""What the data leave open: chapter 6's criterion, to within the residual."""

from __future__ import annotations

import numpy as np

from ...model.result import counted
from .frame import Frame
from .shooting import Linearisation


def freedom(frame: Frame, here: Linearisation) -> list[str]:
    """Warnings, if other weights would fit the data as well."""
    net, n = here.net, len(frame.states)
    warnings = []
    if left_out := [name for j, name in enumerate(frame.states) if j not in frame.visible]:
        warnings.append(
            f"The weights of the visible units of {', '.join(left_out)} were set to 0: at the "
            "data's scale these units are constants or jumps, which leaves their weights free."
        )
    if still := [x for x, y in zip(frame.states, here.samples.y.T, strict=True) if not np.ptp(y)]:
        warnings.append(
            f"The data leave weights free: {', '.join(still)} never change{'s' * (len(still) == 1)}"
            ", and a weight on a constant is only a second bias (Corollary 6.4). Vary such a state "
            "between trajectories, or leave it out."
        )
    inputs = zip(frame.inputs, here.samples.inputs[:, 0].T, strict=True)
    warnings += [
        f"The input {name} never changes, so its weights cannot be told from the biases."
        for name, u in inputs
        if not np.ptp(u)
    ]
    singular = here.spectrum[0]
    loose = int(np.sum(singular < max(here.error, 1e-11 * singular[0])))
    features = net.features(here.samples.with_inputs(here.nodes)) / np.sqrt(len(here.nodes))
    # Along a direction that the features hardly take, a weight of size 1 drowns in the residual.
    # Noise moves the fitted starts, and so lends the features a spread of its own size.
    floor = max(here.error if loose else here.error / 5, 1e-10)
    spanned = int(np.sum(np.linalg.svd(features, compute_uv=False) > floor))
    if missing := features.shape[1] - spanned:
        warnings.append(
            f"The data leave weights free: along them, (1, g(x), g(h(x))) spans only {spanned} of "
            f"{features.shape[1]} dimensions to within the residual, so the weights can move in "
            f"{counted(n * missing, 'direction')} without harming the fit "
            "(Corollary 6.4). Away from the data, such models may differ. Add trajectories from "
            f"other starts{', or use fewer hidden units' * bool(net.r)}."
        )
    elif loose and not still:
        warnings.append(
            "The data leave weights free: changes of A and tau can make up for changes of W, so "
            f"that {loose} of the {len(singular)} combinations of the weights "
            f"{'is' if loose == 1 else 'are'} as good as unknown. Away from the data, such models "
            "may differ. Add trajectories from other starts, give tau, or use fewer hidden units."
        )
    return warnings
