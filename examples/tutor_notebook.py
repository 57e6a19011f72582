"""The tutor. It shares its progress with `ands tutor`.

Run it with: marimo run examples/tutor_notebook.py
"""

import marimo  # If this is missing, run in your clone: pip install ".[notebooks]"

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="The tutor")


@app.cell
def _():
    import marimo as mo

    from ands_symbolic import Tutor

    tutor = Tutor()
    latest, set_latest = mo.state(("", tutor.show()), allow_self_loops=True)
    return latest, mo, set_latest, tutor


@app.cell
def _(mo, set_latest, tutor):
    def act(line):
        set_latest((line, tutor.do(line)))

    buttons = mo.ui.array(
        [
            mo.ui.button(label=command, on_change=lambda _, command=command: act(command))
            for command in (
                "back",
                "next",
                "hint",
                "why",
                "example",
                "terms",
                "reveal",
                "again",
                "map",
            )
        ]
    )
    return act, buttons


@app.cell
def _(act, latest, mo, tutor):
    _line, reply = latest()
    _draft = _line if reply.kind in ("wrong", "error") else ""
    entry = mo.ui.text(_draft, placeholder="Your answer", full_width=True).form(
        submit_button_label="check", bordered=False, on_change=lambda line: line and act(line)
    )
    _ids = {f"{_e.id}: {_e.title}": _e.id for _e in tutor.entries}
    _open = tutor.screen and tutor.screen.entry.id
    chooser = mo.ui.dropdown(
        _ids,
        value=next((_label for _label, _id in _ids.items() if _id == _open), None),
        label="Statement",
        on_change=lambda name: act(f"open {name}" if name else "map"),
    )
    return chooser, entry, reply


@app.cell
def _(buttons, chooser, entry, mo, reply, tutor):
    _asking = tutor.screen and tutor.screen.task
    mo.vstack(
        [
            mo.hstack([chooser, mo.hstack(list(buttons), justify="end")], wrap=True),
            *(mo.plain_text(_warning) for _warning in tutor.warnings),
            mo.Html(tutor._repr_html_()),
            mo.Html(reply._repr_html_()),
            entry if _asking else "",
        ],
        gap=1,
    )
    return


if __name__ == "__main__":
    app.run()
