"""A wrong argument is refused where it is given, and not much later, in the middle of a run."""


def require_kind(name: str, value: object, *kinds: type) -> None:
    if not isinstance(value, kinds):
        wanted = " or ".join(f"a{'n' * (kind.__name__[0] in 'AEIOaeio')} {kind.__name__}" for kind in kinds)
        raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def require_optional(name: str, value: object, *kinds: type) -> None:
    if value is not None:
        require_kind(name, value, *kinds)


def require_member(name: str, value: object, member: str, wanted: str) -> None:
    """For what needs no particular class: a file, an executor, a target."""
    if not hasattr(value, member):
        raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def require_function(name: str, value: object) -> None:
    import inspect  # Slow to load, and reading a capture has no need of it.

    if not callable(value):
        raise TypeError(f"{name} must be a function, not {type(value).__name__}")
    if inspect.iscoroutinefunction(value) or inspect.isgeneratorfunction(value) or inspect.isasyncgenfunction(value):
        raise TypeError(f"{name} must be a plain function: a call would not run an async one, or one that yields")
