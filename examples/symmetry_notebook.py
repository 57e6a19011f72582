"""Edit a network's weights, move it by the group, and see it reduced.

Run it with: marimo run examples/symmetry_notebook.py
"""

import marimo  # If this is missing, run in your clone: pip install ".[notebooks]"

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Symmetry and reduction")


@app.cell
def _():
    import marimo as mo
    import numpy as np
    from matplotlib.figure import Figure

    import ands_symbolic as ands
    from ands_symbolic.teaching.exercises.products import SYNTAX, element

    mo.md(
        """
        # Symmetry and reduction

        The field is $-x + w_0 + w_1 \\tanh x + \\sum_k w_{1+k} \\tanh(a_{k0} + a_{k1} x)$.
        Weights are exact: try `1/3` or `sqrt(2)`, and press Enter.
        Can you make this network irreducible? Can you make it reduce to no hidden unit?
        """
    )
    return Figure, SYNTAX, ands, element, mo, np


@app.cell
def _(mo):
    def _field(value):
        return mo.ui.text(value, full_width=True)

    _units = [("2", "-1", "2"), ("3", "1", "-2"), ("3/2", "4", "3"), ("1", "1", "0")]
    visible = mo.ui.array([_field("1/2"), _field("1")])
    hidden = mo.ui.array([mo.ui.array([_field(_x) for _x in _unit]) for _unit in _units])
    count = mo.ui.slider(1, len(_units), value=3, label="hidden units", show_value=True)
    move = mo.ui.text("theta1 (1 2)", label="γ =")
    return count, hidden, move, visible


@app.cell
def _(SYNTAX, count, hidden, mo, move, visible):
    def _row(label, cells):
        return mo.hstack([mo.md(label), *cells], widths="equal", align="center")

    _rows = [
        _row("", [mo.md(_x) for _x in ("bias $w_0$", "weight $w_1$", "")]),
        _row("visible", [*visible, mo.md("")]),
        _row("", [mo.md(_x) for _x in ("weight $w_{1+k}$", "bias $a_{k0}$", "slope $a_{k1}$")]),
        *(_row(f"unit {_k + 1}", hidden[_k]) for _k in range(count.value)),
    ]
    mo.hstack(
        [mo.vstack(_rows, gap=0.2), mo.vstack([count, move, mo.md(SYNTAX)])], widths=[3, 2], gap=3
    )
    return


@app.cell
def _(ands, count, element, hidden, mo, move, visible):
    _units = hidden.value[: count.value]
    _fault = ""
    try:
        mu = ands.Representation(
            [[*visible.value, *(_unit[0] for _unit in _units)]],
            [_unit[1:] for _unit in _units],
            states=["x"],
        )
        mu.require_numbers("this explorer")
        moved = element(move.value.strip() or "id", mu.r)(mu)
        reduction = ands.reduce(mu)
        reduced = reduction.model
    except (ands.BadInput, ands.Undecided) as _error:
        _fault = str(_error)
    mo.stop(_fault, mo.callout(mo.plain_text(_fault), kind="warn"))
    return moved, mu, reduced, reduction


@app.cell
def _(Figure, ands, moved, mu, np, reduced):
    _x = np.linspace(-3, 3, 400)
    _figure = Figure(figsize=(10, 3.2), layout="constrained")
    _terms, _fields = _figure.subplots(1, 2)
    _f = ands.to_numpy(mu)
    for _k in range(1, mu.r + 1):
        _term = _f.weights[0, _k] * np.tanh(_f.slopes[_k, 0] * _x + _f.offsets[_k])
        _terms.plot(_x, _term, label=f"unit {_k}")
    for _model, _label, _look in [
        (mu, "μ", {"linewidth": 7, "color": "#c5d7ee"}),
        (moved, "γ(μ)", {"linewidth": 2, "color": "#17589c"}),
        (
            reduced,
            f"reduced, r = {reduced.r}",
            {"linestyle": (0, (1, 3)), "linewidth": 4, "color": "#d55e00"},
        ),
    ]:
        _fields.plot(_x, ands.to_numpy(_model)(0, _x[None])[0], label=_label, **_look)
    for _axes, _title in [
        (_terms, "The hidden terms of μ"),
        (_fields, "One field, three networks"),
    ]:
        _axes.axhline(0, color="#999", linewidth=0.6, zorder=0)
        _axes.set(title=_title, xlabel="x")
        _axes.spines[["top", "right"]].set_visible(False)
        _axes.legend(framealpha=0.9, edgecolor="none")
    _figure
    return


@app.cell
def _(ands, mo, moved, mu, reduction):
    mo.vstack(
        [
            mo.md("### μ and γ(μ)"),
            mu,
            moved,
            ands.equivalent(mu, moved),
            mo.md("### Is μ minimal?"),
            ands.minimal(mu),
            mo.md("### Its reduction"),
            reduction,
        ],
        align="start",
    )
    return


if __name__ == "__main__":
    app.run()
