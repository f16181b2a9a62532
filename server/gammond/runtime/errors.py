"""The root of the errors that whoever runs a command can do something about."""


class OperatorError(Exception):
    """The message is one line that names the cause. It is shown without a traceback."""


class Outage(Exception):
    """Something that the server depends on does not answer now, and may again."""


class Unreachable(Outage):
    """Another process of the site does not answer."""
