"""What the data leave open: chapter 6's criterion, to within the residual."""

from __future__ import annotations

import numpy as np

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
    features = net.features(here.nodes) / np.sqrt(len(here.nodes))
    # Along a direction that the features hardly take, a weight of size 1 drowns in the residual.
    spanned = int(np.sum(np.linalg.svd(features, compute_uv=False) > max(here.error / 5, 1e-10)))
    singular = here.spectrum[0]
    loose = int(np.sum(singular < max(here.error, 1e-11 * singular[0])))
    if missing := features.shape[1] - spanned:
        warnings.append(
            f"The data leave weights free: along them, (1, g(x), g(h(x))) spans only {spanned} of "
            f"{features.shape[1]} dimensions to within the residual, so {n * missing} combinations "
            "of weights can change without harming the fit (Corollary 6.4). Away from the data, "
            "such models may differ. Add trajectories from other starts, or use fewer hidden units."
        )
    elif loose:
        warnings.append(
            f"The data leave weights free: with A and tau held fixed they determine W (Corollary "
            f"6.4), but {loose} of the {len(singular)} combinations of all the weights are "
            "uncertain by more than their size. Add data, give tau, or use fewer hidden units."
        )
    return warnings
