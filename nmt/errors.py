"""The one error that reaches a person."""


class NazarError(Exception):
    """Bad input or a bad file. The message names the cause and is shown as it is.

    `option` is how a command would follow the message's advice. A page never shows it.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option

    def for_command(self) -> str:
        error: BaseException | None = self
        while isinstance(error, NazarError):
            if error.option:
                return f"{self} Use {error.option}."
            error = error.__cause__
        return str(self)
