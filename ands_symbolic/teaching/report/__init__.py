"""The checked thesis as one HTML page, which needs no script and makes no request."""

from .document import Report, report

__all__ = ["Report", "report"]
