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
    from ands_symbolic.teaching.explorers import faults, fitted

    mo.md(
        """
        # Symmetry and reduction

        The field is $-x + w_0 + w_1 \\tanh x$, plus a term
        $w_{1+k} \\tanh(a_{k0} + a_{k1} x)$ for each hidden unit $k$.
        Weights are exact: try `1/3` or `sqrt(2)`, and press Enter.
        Can you make this network irreducible? Can you make it reduce to no hidden unit?
        """
    )
    return Figure, SYNTAX, ands, element, faults, fitted, mo, np


@app.cell
def _(mo):
    def _field(value):
        return mo.ui.text(value, full_width=True)

    _units = [("2", "-1", "2"), ("3", "1", "-2"), ("3/2", "4", "3"), ("1", "1", "0")]
    visible = mo.ui.array([_field("1/2"), _field("1")])
    hidden = mo.ui.array([mo.ui.array([_field(_x) for _x in _unit]) for _unit in _units])
    count = mo.ui.slider(1, len(_units), value=3, label="hidden units", show_value=True)
    move = mo.ui.text("theta1", label="γ =")
    return count, hidden, move, visible


@app.cell
def _(SYNTAX, count, hidden, mo, move, visible):
    def _row(label, cells):
        _columns = {"display": "grid", "grid-template-columns": "3.4rem repeat(3, minmax(0, 1fr))"}
        _cells = "".join(f"<div>{_cell.text}</div>" for _cell in [mo.md(label), *cells])
        return mo.Html(_cells).style({**_columns, "gap": ".4rem", "align-items": "center"})

    _rows = [
        _row("", [mo.md(_x) for _x in ("bias $w_0$", "weight $w_1$", "")]),
        _row("visible", [*visible, mo.md("")]),
        _row("", [mo.md(_x) for _x in ("weight $w_{1+k}$", "bias $a_{k0}$", "slope $a_{k1}$")]),
        *(_row(f"unit {_k + 1}", hidden[_k]) for _k in range(count.value)),
    ]
    mo.vstack([count, *_rows, move, mo.md(SYNTAX)], gap=0.4)
    return


@app.cell
def _(ands, count, faults, hidden, mo, visible):
    _units = hidden.value[: count.value]
    _boxes = dict(zip(("visible, bias", "visible, weight"), visible.value, strict=True))
    for _k, _unit in enumerate(_units, 1):
        for _name, _typed in zip(("weight", "bias", "slope"), _unit, strict=True):
            _boxes[f"unit {_k}, {_name}"] = _typed
    _faults = faults(_boxes)
    if not _faults:
        try:
            mu = ands.Representation(
                [[*visible.value, *(_unit[0] for _unit in _units)]],
                [_unit[1:] for _unit in _units],
                states=["x"],
            )
            reduction = ands.reduce(mu)
            reduced = reduction.model
        except (ands.BadInput, ands.Undecided) as _error:
            _faults = [f"these weights: {_error}"]
    mo.stop(_faults, mo.callout(mo.plain_text("\n".join(_faults)), kind="warn"))
    return mu, reduced, reduction


@app.cell
def _(ands, element, mo, move, mu):
    try:
        moved = element(move.value.strip() or "id", mu.r)(mu)
    except ands.BadInput as _error:
        moved = mu
        _words = f"γ: {_error}. Until that is mended, γ(μ) below is μ."
        mo.output.replace(mo.callout(mo.plain_text(_words), kind="warn"))
    return (moved,)


@app.cell
def _(Figure, ands, mo, moved, mu, np, reduced):
    _x = np.linspace(-3, 3, 400)
    _figures = [Figure(figsize=(4.6, 3.2), layout="constrained") for _ in range(2)]
    _terms, _fields = (_figure.subplots() for _figure in _figures)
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
    mo.hstack(_figures, wrap=True, justify="start")
    return


@app.cell
def _(ands, fitted, mo, moved, mu, reduction):
    mo.vstack(
        [
            mo.md("### μ and γ(μ)"),
            *(mo.Html(fitted(_x)) for _x in (mu, moved, ands.equivalent(mu, moved))),
            mo.md("### Is μ minimal?"),
            mo.Html(fitted(ands.minimal(mu))),
            mo.md("### Its reduction"),
            mo.Html(fitted(reduction)),
        ]
    )
    return


if __name__ == "__main__":
    app.run()
