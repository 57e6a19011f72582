"""``python -m ands_symbolic`` is the ``ands`` command."""

from .cli.app import main

if __name__ == "__main__":
    main()
