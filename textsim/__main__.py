"""``python -m textsim`` is the ``textsim`` command."""

from textsim.cli import main

if __name__ == "__main__":
    main()
