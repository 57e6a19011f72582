"""The tutor in a browser, for one student or a class.

The server (``server``, ``routes``) knows who is who (``roster``), and computes nothing. It hands
each request to a process (``pool``, ``worker``) that runs the tutor and draws what it returns.
"""
