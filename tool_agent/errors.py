"""The errors that every part may raise, for input that cannot be answered."""


class ToolError(Exception):
    """A call that cannot be answered. The message gives the cause and what to send instead."""


class Unknown(ToolError):
    """The text is not that kind of thing at all, so the caller may try it as something else."""


class Ambiguous(ToolError):
    """The text has several readings, which the message names."""


class Mismatch(ToolError):
    """The values are of kinds that do not go together, so another reading of the line must be meant."""
