"""Failures that are reported to the user as a message, never as a traceback."""


class UserError(Exception):
    """Something the user can put right. The message says how."""


class InputError(UserError):
    """Bad data, with the place where it was found."""

    def __init__(self, cause: str, *, file: str = "", line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line

    def at(self, *, file: str = "", line: int | None = None) -> "InputError":
        """Fill in whichever parts of the place are still unknown."""
        return InputError(self.cause, file=self.file or file, line=self.line or line)

    def __str__(self) -> str:
        place = ", ".join(part for part in (self.file, f"line {self.line}" if self.line else "") if part)
        return f"{place}: {self.cause}" if place else self.cause
