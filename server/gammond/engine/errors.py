"""Why the engine gives no answer."""


class EngineError(Exception):
    """The message is fit to show to a user."""


class CannotJudge(EngineError):
    """The question is outside what the engine knows. Asking again will not help."""


class EngineFailure(EngineError):
    """The engine crashed, hung or answered nonsense."""
