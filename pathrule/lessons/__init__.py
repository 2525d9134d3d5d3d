"""Has the user's model find the lessons in past sessions, and saves them as drafts.

1. `prompts` gathers what was typed, and remembers what has been read.
2. `question` words a batch of prompts for the model, and reads its answer.
3. `drafting` proves each lesson's check, and saves a new draft or one that updates a record.

`run` does all three. Only a person approves a draft.
"""
