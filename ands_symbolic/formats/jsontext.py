"""JSON text in which no number is rounded and no key is lost."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from ..runtime.errors import BadInput

_HINTS = {
    r",\s*[\]}]": "remove the comma before the closing bracket",
    r"['“”‘’]": 'put keys and text in straight double quotes, as in "tau"',
    r"#|//|/\*": "JSON has no comments; remove this one",
    r"```": "remove the Markdown fence around it",
    r"/": 'put a fraction in quotes, as in "1/3"',
    r"[−–]": "write the minus sign as -, or put the number in quotes",
    r"-?\.": "put a digit on both sides of a decimal point, as in 0.5",
    r"[^\W\d]": 'put a name or a formula in quotes, as in "sqrt(2)"',
    r";": "separate entries with commas, and end with the closing bracket",
    r"\Z": "the file ends too soon; close its brackets",
}
_MOST_CONVERTED = 600
"""Digits of an integer. Python can be set to refuse more than 640."""


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) < _MOST_CONVERTED else digits


def parse_json(text: str, *, integer: Callable[[str], Any] = _integer) -> Any:
    """The value of JSON text. Decimals and very long integers stay text, so they stay exact.

    >>> parse_json('{"a": [1, 0.10]}')
    {'a': [1, '0.10']}
    """
    try:
        # NaN and Infinity stay text too: the reader of the entry knows its place.
        return json.loads(
            text, parse_float=str, parse_int=integer, parse_constant=str, object_pairs_hook=_object
        )
    except json.JSONDecodeError as error:
        raise BadInput(f"line {error.lineno}, column {error.colno}: {_fault(error)}") from None
    except RecursionError:
        raise BadInput("the brackets are nested too deeply; a matrix is a list of rows") from None


def json_text(data: Any, indent: str = "") -> str:
    """JSON with one key, and one row of a matrix, on each line.

    >>> print(json_text({"tau": "1", "Wv": [["0", "2"]]}))
    {
      "tau": "1",
      "Wv": [
        ["0", "2"]
      ]
    }
    """
    inner = indent + "  "
    if isinstance(data, dict) and data:
        lines = [f"{json.dumps(str(key))}: {json_text(x, inner)}" for key, x in data.items()]
        return f"{{\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}}}"
    if isinstance(data, list | tuple) and data and isinstance(data[0], list | tuple | dict):
        return f"[\n{inner}" + f",\n{inner}".join(map(json.dumps, data)) + f"\n{indent}]"
    return json.dumps(data)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadInput(f"the key {key!r:.40} is given twice; keep one of them")
    return result


def _fault(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 200]
    # Python versions differ on whether a trailing comma is reported at itself or after it.
    if error.doc[max(0, error.pos - 200) : error.pos].rstrip().endswith(",") and rest[:1] in "]}":
        rest = "," + rest if rest else rest
    hint = next((hint for start, hint in _HINTS.items() if re.match(start, rest)), None)
    return f"this is not valid JSON: {hint or error.msg[0].lower() + error.msg[1:]}"
