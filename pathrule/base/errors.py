"""The failure that a user can put right."""


class UserError(Exception):
    """Bad input or a bad state. The message names the cause and the remedy, and is shown as it is."""
