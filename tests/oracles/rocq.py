"""Small parts of the Rocq development, so that a test compiles only what it is about."""

import shutil

from ands_symbolic.logic.rocq.sources import STATEMENTS, Sources
from ands_symbolic.proofs.registry import ROCQ_FOLDER


def copy_modules(folder, *modules):
    """Copy these modules, and all that they require, to their places under the folder."""
    sources = Sources.read(ROCQ_FOLDER, {})
    paths = {path.stem: path for path in ROCQ_FOLDER.rglob("*.v")}
    needed, waiting = set(), set(modules)
    while waiting:
        needed |= waiting
        waiting = {other for m in waiting for other in sources.required_by(m)} - needed
        waiting.discard(STATEMENTS)
    for module in needed:
        target = folder / paths[module].relative_to(ROCQ_FOLDER)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(paths[module], target)
    return folder
