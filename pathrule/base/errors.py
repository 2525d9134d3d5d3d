"""The failure that a user can put right."""


class UserError(Exception):
    """Bad input or a bad state. The message names the cause and the remedy, and is shown as it is."""


class FieldError(UserError):
    """Bad input in one field of a record, so that a form can show it there."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field
