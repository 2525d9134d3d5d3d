"""One module a command, named as it is typed (with a trailing underscore for a Python keyword).

The first line of a module's docstring is its line in `pathrule --help`. The module defines either
a function `command` or, for a command with subcommands, a Typer called `app`.
"""
