"""Move a trajectory's initial point, and see what it tells of the network.

Run it with: marimo run examples/flow_notebook.py
"""

import marimo  # If this is missing, run in your clone: pip install ".[notebooks]"

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Flows and identifiability")


@app.cell
def _():
    import marimo as mo

    import ands_symbolic as ands
    from ands_symbolic.teaching.explorers import fitted

    mo.md(
        """
        # Flows and identifiability

        A trajectory determines the network's weights exactly when the vectors $(1, \\tanh \\xi(t))$
        along it, hidden units included, span their whole space (Corollaries 6.2 and 6.4).
        Move the initial point, and find the lines on which that fails.
        """
    )
    return ands, fitted, mo


@app.cell
def _(ands, mo):
    _equations = {
        "Two units that mirror each other": "x' = -x + tanh(x) + 2 tanh(y)\n"
        "y' = -y + 2 tanh(x) + tanh(y)",
        "Example 11: pure decay": "x' = -x/5\ny' = -y/5",
        "A spiral": "x' = -x + 2 tanh(x) - 2 tanh(y)\ny' = -y + 2 tanh(x) + 2 tanh(y)",
        "One hidden unit": "x' = -x + tanh(3x - y)\ny' = -y + 2 tanh(3x - y)",
    }
    network = mo.ui.dropdown(
        {_name: ands.loads(_text) for _name, _text in _equations.items()},
        value=next(iter(_equations)),
        allow_select_none=False,
        label="Network",
        full_width=True,
    )
    _look = {"show_value": True, "debounce": True, "full_width": True}
    x = mo.ui.slider(-4, 4, 0.25, value=2, label="x at the start", **_look)
    y = mo.ui.slider(-4, 4, 0.25, value=-1.75, label="y at the start", **_look)
    time = mo.ui.slider(1, 20, value=5, label="time", **_look)
    return network, time, x, y


@app.cell
def _(ands, fitted, mo, network, time, x, y):
    mu, start = network.value, [x.value, y.value]
    _figure = ands.plot(mu, [start], box="-4.5:4.5", time=time.value)
    _state = ands.flow(mu, start, time.value)
    _controls = [network, mo.Html(fitted(mu)), x, y, time, mo.md("**The state then, certified**")]
    _halves = [mo.vstack([*_controls, mo.Html(fitted(_state))]), mo.as_html(_figure)]
    _columns = "repeat(auto-fit, minmax(min(22rem, 100%), 1fr))"
    mo.Html("".join(f"<div>{_half}</div>" for _half in _halves)).style(
        {"display": "grid", "grid-template-columns": _columns, "gap": "2rem"}
    )
    return mu, start


@app.cell
def _(ands, fitted, mo, mu, start):
    _answer = mo.Html(fitted(ands.identify(mu, [start])))
    mo.vstack([mo.md("### Does this trajectory identify the network?"), _answer])
    return


if __name__ == "__main__":
    app.run()
