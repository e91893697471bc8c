"""The one error that reaches a person."""


class NazarError(Exception):
    """Bad input or a bad file. The message names the cause and is shown as it is."""
