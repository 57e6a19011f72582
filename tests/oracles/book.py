"""The book, made once for all its tests."""

import functools

from ands_symbolic import report
from oracles.teaching import verification

TITLE = '</title><script>alert("x")</script><img src=x> & $\\frac12$'


@functools.cache
def page():
    return report(title=TITLE, verification=verification()).html
