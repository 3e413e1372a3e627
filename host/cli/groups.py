"""Groups of options that several commands share, each declared once as the parameters of a builder."""

from collections.abc import Callable, Collection
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any

Command = Callable[..., None]


def option_group(
    name: str, build: Callable[..., Any], without: Collection[str] = ()
) -> Callable[[Command], Command]:
    """Offers `build`'s parameters in place of the command's `name`, which receives what it returns."""
    options = {key: each for key, each in signature(build).parameters.items() if key not in without}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            built = build(**{key: given.pop(key) for key in options})
            command(**given, **{name: built})

        parameters = [
            each.replace(kind=Parameter.KEYWORD_ONLY)
            for own in signature(command).parameters.values()
            for each in (options.values() if own.name == name else [own])
        ]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        vars(run)["__signature__"] = Signature(parameters)
        return run

    return decorate
