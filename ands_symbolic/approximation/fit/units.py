"""Fit units to a field that is known at points. Floating point only: nothing here proves.

With A fixed the field is linear in Wv, so Wv is solved for and only A is searched: variable
projection, with Kaufman's Jacobian, inside Levenberg-Marquardt.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ...model.activations import TANH, Activation
from ...numerics.rounding import Floats
from ...runtime.budget import spend

_FIRST_DAMPING, _LEAST_DAMPING = 1e-3, 1e-14
"""Marquardt's usual start, and a floor near rounding."""
_EASING, _STIFFENING, _MOST_TRIALS = 4, 5, 16
"""Of the damping, after a good step and a bad one. After so many bad ones a step is negligible."""
_BLOCK = 64
"""Columns of working memory, with which LAPACK can factor by blocks."""
_STALL_STEPS = 5
"""Over which progress is judged, since single steps are erratic."""


@dataclass(frozen=True, eq=False)
class Fit:
    """values ≈ fixed·weights[:f] + g((1 points)·rowsᵀ)·weights[f:], for f fixed columns."""

    rows: Floats
    """A: a row a unit, bias first."""
    weights: Floats
    residual: Floats
    """Values minus the fit, a row a point, without the emphasis."""
    cost: float
    """The sum of the squares of the emphasised residuals, and of ridge·weights."""
    basis: Floats
    """Orthonormal columns that span the emphasised features, with the ridge's rows below."""

    @property
    def errors(self) -> Floats:
        """The Euclidean error at each point."""
        errors: Floats = np.linalg.norm(self.residual, axis=1)
        return errors


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """A least-squares problem. All arrays have a row a point.

    >>> x = np.linspace(-2, 2, 50)[:, None]
    >>> samples = LeastSquares(x, 3 * np.tanh(2 * x - 1), fixed=np.ones((50, 1)))
    >>> samples.refine(np.array([[0.0, 1.0]])).rows.round(5)
    array([[-1.,  2.]])
    """

    points: Floats
    values: Floats
    fixed: Floats
    """Features that are not searched: a column of ones, the visible units, perhaps the states."""
    ridge: float = 1e-9
    """Positive. A weight w costs as much as one residual of ridge·w."""
    emphasis: Floats | None = None
    """A factor for each point's residual."""
    g: Activation = TANH

    def part(self, chosen: np.ndarray, ridge: float, emphasis: Floats | None) -> LeastSquares:
        """The problem on some of the points, with a ridge that is given for one point."""
        points, values, fixed = (x[chosen] for x in (self.points, self.values, self.fixed))
        ridge *= math.sqrt(len(points))
        return LeastSquares(points, values, fixed, ridge, emphasis, self.g)

    def needed(self, count: int) -> int:
        """How many points to choose, for a ``part`` that is as well determined as by so many."""
        return count

    def solve(self, rows: Floats) -> Fit:
        """The best weights for these units."""
        features, scale = np.hstack([self.fixed, self.units(rows)]), self._scale()
        count, width = features.shape
        stacked = np.empty((count + width, width), order="F")
        stacked[:count], stacked[count:] = features * scale, self.ridge * np.eye(width)
        # On small problems, SciPy's qr and solve_triangular take twice as long as LAPACK itself.
        room = _BLOCK * width
        factored, reflectors, *_ = lapack.dgeqrf(stacked, lwork=room, overwrite_a=1)
        basis = lapack.dorgqr(factored, reflectors, lwork=room)[0]
        weights = lapack.dtrtrs(factored[:width], basis[:count].T @ (self.values * scale))[0]
        residual = self.values - features @ weights
        cost = np.square(residual * scale).sum() + np.square(self.ridge * weights).sum()
        return Fit(rows, weights, residual, float(cost), basis)

    def refine(
        self,
        rows: Floats,
        iterations: int = 50,
        *,
        tolerance: float = 0.0,
        stall: float = 1e-3,
    ) -> Fit:
        """Move the units downhill from ``rows``.

        Stops when no error exceeds ``tolerance``, when a few steps have gained less than the
        fraction ``stall`` of the cost, or after ``iterations`` steps.
        """
        fit, damping = self.solve(rows), _FIRST_DAMPING
        costs, directions = [fit.cost], self._directions(rows) if len(rows) else None
        while len(rows) and len(costs) <= iterations and fit.errors.max() > tolerance:
            spend()
            curvature, gradient = self._normal_equations(fit)
            if not np.isfinite(curvature).all() or not (size := curvature.diagonal().mean()) > 0:
                break
            # Halfway between Levenberg's damping and Marquardt's, which did better than either.
            metric = np.diag(np.sqrt(size * curvature.diagonal()) + 1e-6 * size)
            if directions is not None:
                curvature, metric = (directions.T @ M @ directions for M in (curvature, metric))
                gradient = directions.T @ gradient
            for _ in range(_MOST_TRIALS):
                step = np.linalg.solve(curvature + damping * metric, gradient)
                step = step if directions is None else directions @ step
                trial = self.solve(fit.rows + step.reshape(rows.shape))
                if trial.cost < fit.cost:
                    fit, damping = trial, max(damping / _EASING, _LEAST_DAMPING)
                    break
                damping *= _STIFFENING
            else:
                break
            costs.append(fit.cost)
            if len(costs) > _STALL_STEPS and costs[-1] > (1 - stall) * costs[-1 - _STALL_STEPS]:
                break
        return fit

    def extended(self, fit: Fit, candidates: Floats, count: int, room: int) -> Floats:
        """The fit's rows, and ``count`` of the candidates: each the one that then helps most.

        No more than ``room`` are added.
        """
        columns = self._projected(fit, self.units(candidates) * self._scale())
        residual = self._residual(fit)
        chosen: list[int] = []
        for _ in range(min(count, room, len(candidates))):
            lengths = np.einsum("pk,pk->k", columns, columns) + self.ridge**2
            gains = np.square(residual.T @ columns).sum(0) / lengths
            gains[chosen] = -1
            chosen.append(best := int(np.argmax(gains)))
            direction = columns[:, best] / np.sqrt(lengths[best])
            columns -= np.outer(direction, direction @ columns)
            residual -= np.outer(direction, direction @ residual)
        return np.vstack([fit.rows, candidates[chosen]])

    def without(self, rows: Floats, rank: int) -> Floats:
        """The rows but for the least useful one; or, for a ``rank`` of 1, the next, and so on."""
        order = np.argsort(self.losses(self.solve(rows)))
        return np.delete(rows, order[min(rank, len(rows) - 1)], axis=0)

    @property
    def centre(self) -> Floats:
        """The origin; or under a group, a point that it keeps."""
        return np.zeros(self.points.shape[1])

    def gentler(self, rows: Floats, factor: float) -> Floats:
        """The same units at the centre, with their slopes times this factor."""
        biases = rows[:, 0] + (1 - factor) * rows[:, 1:] @ self.centre
        return np.column_stack([biases, factor * rows[:, 1:]])

    def losses(self, fit: Fit) -> Floats:
        """For each unit, how much the cost rises if it is dropped and the weights are refitted."""
        # The ridge's rows of the basis are ridge·R⁻¹, where features = basis·R.
        spread = np.square(fit.basis[len(self.points) :] / self.ridge).sum(1)
        losses: Floats = (np.square(fit.weights).sum(1) / spread)[self.fixed.shape[1] :]
        return losses

    def units(self, rows: Floats) -> Floats:
        """Each unit's value at each point."""
        values: Floats = self.g.floats(self._arguments(rows))
        return values

    def _directions(self, rows: Floats) -> Floats | None:
        """Columns that span the steps which the rows may take, or None if they may take any."""
        return None

    def _arguments(self, rows: Floats) -> Floats:
        return np.asarray(rows[:, 1:] @ self.points.T + rows[:, :1]).T

    def _scale(self) -> Floats | float:
        return 1.0 if self.emphasis is None else self.emphasis[:, None]

    def _residual(self, fit: Fit) -> Floats:
        return np.vstack([fit.residual * self._scale(), -self.ridge * fit.weights])

    def _projected(self, fit: Fit, columns: Floats) -> Floats:
        """The part of these columns that the fit's features cannot express."""
        count = len(self.points)
        rest: Floats = fit.basis @ -(fit.basis[:count].T @ columns)
        rest[:count] += columns
        return rest

    def _normal_equations(self, fit: Fit) -> tuple[Floats, Floats]:
        """JᵀJ and Jᵀ·residual. J is a Kronecker product unit by unit, so it is never formed."""
        count, n = self.points.shape
        slopes = self.g.float_slopes(self._arguments(fit.rows)) * self._scale()
        # NumPy is fastest when the points run along the last axis.
        affine = np.vstack([np.ones(count), self.points.T])
        columns = self._projected(fit, (slopes.T.copy()[:, None] * affine).reshape(-1, count).T)
        outgoing = np.repeat(fit.weights[self.fixed.shape[1] :], n + 1, axis=0)
        gradient = ((columns.T @ self._residual(fit)) * outgoing).sum(1)
        return (columns.T @ columns) * (outgoing @ outgoing.T), gradient
