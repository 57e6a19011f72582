"""Imports point down the layers, in the package as it is installed, with ``proofs/`` inside."""

import ast
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINT = (
    "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports(no_cache=True))"
)


@pytest.fixture
def installed(tmp_path):
    no_bytecode = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "ands_symbolic", tmp_path / "ands_symbolic", ignore=no_bytecode)
    shutil.copytree(ROOT / "proofs", tmp_path / "ands_symbolic/proofs", ignore=no_bytecode)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    return tmp_path


def lint(folder):
    return subprocess.run([sys.executable, "-c", LINT], cwd=folder, capture_output=True, text=True)


def test_imports_point_down(installed):
    result = lint(installed)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("module", "above"), [("proofs/writing", "teaching.verify"), ("logic/kernel", "proofs.writing")]
)
def test_an_import_that_points_up_fails(installed, module, above):
    with open(installed / f"ands_symbolic/{module}.py", "a", encoding="utf-8") as file:
        file.write(f"import ands_symbolic.{above}\n")
    result = lint(installed)
    assert result.returncode == 1
    assert f"is not allowed to import ands_symbolic.{above.partition('.')[0]}" in result.stdout


def test_no_class_name_is_defined_twice(installed):
    modules = (ast.parse(path.read_bytes()) for path in installed.rglob("*.py"))
    nodes = (node for module in modules for node in ast.walk(module))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert names["Verdict"] == 1
    assert [name for name, count in names.items() if count > 1] == []
