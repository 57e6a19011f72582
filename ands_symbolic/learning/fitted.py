"""What ``learn`` returns. It is fitted, never proved."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..formats.disk import FilePath
from ..formats.matrices import to_json
from ..formats.trajectories import Array, Trajectories
from ..model.representation import Representation
from ..model.result import Json, Result, counted

_BETWEEN = {
    "constant": "constant in each trajectory",
    "held": "taken to keep its value until the next sample; if not, give --smooth",
    "smooth": "taken to vary smoothly between samples; if not, give --hold",
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Fitted(Result):
    """An A-NDS fitted to trajectories. Nothing about it is proved."""

    model: Representation
    """With the data's names for the states, and a parameter for each input that acts. Without
    inputs, a tanh or logistic model is in canonical form."""
    inputs: dict[str, str]
    """What each does between samples: "constant" in each trajectory, "held" or "smooth"."""
    residual: float
    """The root mean square of sample minus fitted trajectory, over all samples and states."""
    residuals: dict[str, float]
    """The same for each state alone."""
    weights: int
    """How many numbers were fitted."""
    simple: int
    """How many of them the data single out as simple rationals. The others are rounded."""
    within: float
    """How far from a simple rational the true weight may be, for all that the data show."""
    held_out: dict[int, float]
    """If r was chosen: each r's error on held-out data, relative to the states' spread."""
    warnings: tuple[str, ...]
    data: Trajectories
    paths: tuple[Array, ...]
    """The model's trajectories, from fitted starts, at the data's times."""
    starts: tuple[NDArray[np.intp], ...]
    """For each path, the rows at which the state was fitted: 0, and after each pause or cut."""

    @property
    def status(self) -> str:
        return "fitted"

    @property
    def time(self) -> str | None:
        """The heading of the time column: "" if it has none, and None if the data were arrays."""
        return ", ".join(self.data.time_columns) if self.data.time_columns else None

    def details(self) -> Json:
        return {
            "status": self.status,
            "model": to_json(self.model),
            "residual": self.residual,
            "residuals": self.residuals,
            "r": self.model.r,
            "time": self.time,
            "inputs": self.inputs,
            "trajectories": len(self.data.times),
            "samples": self.data.samples,
            "weights": self.weights,
            "simple": self.simple,
            "within": self.within,
            "held_out": {str(r): error for r, error in self.held_out.items()},
            "warnings": list(self.warnings),
        }

    def plot(self, path: FilePath | None = None) -> Any:
        """A matplotlib figure of the data, the fit and the residuals; saved, if given a path."""
        from ..formats.pictures import save_figure
        from .fitted_plot import figure

        drawn = figure(self.model, self.data, self.paths, self.starts, self.headline())
        if path is not None:
            save_figure(drawn, path)
        return drawn

    def headline(self) -> str:
        units = counted(self.model.r, "hidden unit")
        runs = len(self.data.times)
        return (
            f"fitted: {units}{' (chosen on held-out data)' * bool(self.held_out)}, residual "
            f"{self.residual:.3g} on {self.data.samples:,} samples of {runs:,} "
            f"trajector{'y' if runs == 1 else 'ies'}"
        )

    def footnotes(self) -> list[str]:
        simple = f"weights as simple rationals, to within {self.within:.1g}"
        if self.simple == self.weights:
            weights = f"The data single out all {self.weights} {simple}."
        elif self.simple:
            weights = (
                f"The data single out {self.simple} of the {self.weights} {simple}; "
                "the others are rounded."
            )
        else:
            weights = "The weights are rounded: the data single out no simple rationals."
        columns = (
            f"the column {name!r:.40}" if name else "the first column"
            for name in self.data.time_columns
        )
        time = [f"The time is {', or '.join(columns)}."] if self.data.time_columns else []
        inputs = [f"The input {name} is {_BETWEEN[kind]}." for name, kind in self.inputs.items()]
        return [*time, *inputs, weights, *(f"Warning: {warning}" for warning in self.warnings)]

    def lines(self) -> list[str]:
        return self.model.summary()

    def formulas(self) -> list[str]:
        return [self.model.formula()]
