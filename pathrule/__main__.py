"""The `pathrule` command."""

import sys


def main() -> None:
    """Send a hook call straight to the runtime: it must not wait for the command-line library to load."""
    if sys.argv[1:2] == ["hook"]:
        from pathrule.hook import main as answer_hook

        answer_hook(sys.argv[2:])
    else:
        from pathrule.cli.app import main as run_command

        run_command()


if __name__ == "__main__":
    main()
