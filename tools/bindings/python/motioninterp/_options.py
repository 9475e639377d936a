"""Python values, checked and put as the library takes them."""

import inspect
import itertools
import numbers
from collections.abc import Callable, Collection, Mapping
from enum import IntEnum
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

from ._abi import ContextOptions, Filter, OptionInfo, Rational, Status, library
from ._errors import ArgumentError, checked

Rate = float | Fraction | str
Option = bool | float | str | None
_Function = TypeVar("_Function", bound=Callable[..., object])
_INT32_LIMIT = 1 << 31
_NO_COLON = "\N{RATIO}"


def whole(name: str, value: object, least: int = 1, most: int = _INT32_LIMIT - 1) -> int:
    """For an integer field, where ctypes would wrap a value around and the library would take 0 for the default."""
    exact = number(name, value)
    if not (exact.is_integer() and least <= exact <= most):
        bound = f"at most {most}" if exact > most else f"at least {least}"
        raise ArgumentError(f"{name} cannot be {value}; give a whole number of {bound}")
    return int(exact)


def number(name: str, value: Any) -> float:
    if isinstance(value, str) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    return float(value)


def positive(name: str, value: object) -> float:
    """For a field in which the library would take 0 for the default."""
    result = number(name, value)
    if not result > 0:
        raise ArgumentError(f"{name} cannot be {value}; give a number above 0")
    return result


def word(name: str, value: object, choices: Collection[str]) -> str:
    found = str(value).strip().lower()
    if found not in choices:
        raise ArgumentError(f"{name} cannot be {value!r}; give one of {', '.join(choices)}")
    return found


@cache
def _by_word(choices: type[IntEnum]) -> dict[str, int]:
    return {member.name.lower(): member.value for member in choices}


def choice(name: str, value: object, choices: type[IntEnum]) -> int:
    values = _by_word(choices)
    return values[word(name, value, values)]


def _text(name: str, value: object) -> str:
    text = value if isinstance(value, str) else f"{number(name, value):.6f}".rstrip("0").rstrip(".")
    if "\0" in text:
        raise ArgumentError(f"{name} cannot be {value!r}")
    return text


def rate(name: str, value: Rate) -> Rational:
    is_exact = isinstance(value, numbers.Rational) and max(value.numerator, value.denominator) < _INT32_LIMIT
    text = str(value) if is_exact else _text(name, value)
    result = Rational()
    try:
        checked(library.motioninterp_rate_parse, text.encode(), result)
    except ArgumentError as error:
        raise ArgumentError(f"{name}: {error}") from None
    return result


def _parse(parser: Callable[..., int], target: object, values: Mapping[str, Option]) -> bytes:
    """Hand an option string to a parser, and return it.

    A colon would end its value. It is replaced by a sign that no value has, so that the library refuses the whole value
    and names the valid ones.
    """
    given = {name: _text(name, value) for name, value in values.items() if value is not None}
    text = ":".join(f"{name}={value.replace(':', _NO_COLON)}" for name, value in given.items()).encode()
    try:
        checked(parser, target, text)
    except ArgumentError as error:
        raise ArgumentError(str(error).replace(_NO_COLON, ":")) from None
    return text


class Hardware(NamedTuple):
    """What the caller asked for, as in ContextOptions."""

    backend: int
    device: int | None
    threads: int


@lru_cache(maxsize=16)
def hardware(backend: str, device: int | None, threads: int | None) -> Hardware:
    options = ContextOptions()
    values: dict[str, Option] = {"backend": backend, "device": device, "threads": threads}
    _parse(library.motioninterp_context_options_parse, options, values)
    return Hardware(options.backend, None if device is None else options.device, options.threads)


@cache
def _known(kind: Filter) -> dict[str, str]:
    """A filter's options, and the help for each."""
    known, info = {}, OptionInfo()
    for index in itertools.count():
        if checked(library.motioninterp_filter_option, kind, index, info) == Status.END:
            break
        choices = f" ({info.choices.decode()})" if info.choices else ""
        known[info.name.decode()] = info.help.decode() + choices
    # The rate is a parameter of its own, or has no meaning.
    known.pop("fps", None)
    return known


def filter_settings(kind: Filter, options: Mapping[str, Option]) -> bytes:
    if not options:
        return b""
    for name in options:
        if name not in _known(kind):
            raise TypeError(f"'{name}' is no option of the {kind.name.lower()}; it has {', '.join(_known(kind))}")
    return _parse(library.motioninterp_filter_check, kind, options)


def lists_options(kind: Filter) -> Callable[[_Function], _Function]:
    """Append the library's own description of the options to a docstring."""

    def decorate(function: _Function) -> _Function:
        lines = [f"    {name}: {text}" for name, text in _known(kind).items()]
        function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), "", "Options:", *lines])
        return function

    return decorate
