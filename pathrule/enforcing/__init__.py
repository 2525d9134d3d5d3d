"""Turns the rules that a team wrote in words into checks.

1. `directives` lists what the instruction files and records demand, from the `sentences` of their text.
2. `drafting` proposes a candidate rule for each plain case.
3. `proving` tries each candidate on its own examples and on history, and saves the good ones as drafts.

`run` does all three. Only a person approves a draft.
"""
