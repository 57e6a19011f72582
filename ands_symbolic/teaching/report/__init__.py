"""The checked thesis as one HTML page, which needs no script and makes no request."""
