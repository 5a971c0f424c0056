"""What a flow or a transform raises. A collective call raises the same on every rank."""


class Error(RuntimeError):
    """A flow has blown up, or a file or a device has failed."""


class InputError(Error, ValueError):
    """A case or an argument is refused. Nothing has changed."""
