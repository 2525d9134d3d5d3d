"""Creates and edits records through a form, in which every value is text.

`controls` says what a form asks for, `form` holds what was typed, and `submitting` makes a record of it.
"""
