"""Running exported proofs."""

import subprocess

import mpmath


def run_here(code):
    """As ``python`` would, but without importing SymPy again."""
    with mpmath.workprec(53):
        exec(code, {})


def coqc(folder, code, name="proof"):
    (folder / f"{name}.v").write_text(code, "utf-8")
    command = ["coqc", "-noglob", f"{name}.v"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)
