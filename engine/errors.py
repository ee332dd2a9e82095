"""The one kind of error that users are meant to read."""


class UserError(ValueError):
    """A mistake in what the user gave us. The message is one plain line: the place, the cause, the way out.

    The command line prints it and exits with 2; the window shows it in place. Anything else is our fault.
    """


def require(holds: object, message: str) -> None:
    if not holds:
        raise UserError(message)
