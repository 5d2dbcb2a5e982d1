"""The keys of curve and field files, and the refusal of those that do not fit."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from pairsmith.curves.integers import bounded, parse_hex, parse_integer
from pairsmith.errors import InputError, unknown

_MAX_NAME_LENGTH = 64
# What other texts call the parameter and the two primes of a BN or BLS12 curve.
KEY_SYNONYMS = dict.fromkeys(("x", "u", "t", "seed"), "z") | {"q": "p", "n": "r", "order": "r"}


def as_number(given: object) -> int:
    if isinstance(given, str):
        return parse_integer(given)
    if not isinstance(given, int) or isinstance(given, bool):
        raise ValueError(f"must be an integer, or a decimal or hex string, not a {type(given).__name__}")
    return bounded(given)


def _polynomial(given: object) -> str | int:
    """Text, or the integer that hex spells."""
    if isinstance(given, str):
        bits = parse_hex(given)
        return given if bits is None else bits
    if not isinstance(given, int) or isinstance(given, bool) or given < 0:
        raise ValueError("must be a string such as 'x^7 + x + 1', or in characteristic 2 hex such as 0x83")
    return given


def _pair(given: object) -> object:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise ValueError("must be two numbers, such as [2, 1] for 2 + u")
    return given


def _name(given: str) -> str:
    name = " ".join(given.split())
    if not 0 < len(name) <= _MAX_NAME_LENGTH:
        raise ValueError(f"must have 1 to {_MAX_NAME_LENGTH} characters, not {len(name)}")
    if hidden := [character for character in name if not character.isprintable()]:
        raise ValueError(f"holds {hidden[0]!r}, which is not printable")
    return name


Number = Annotated[int, BeforeValidator(as_number)]
NumberPair = Annotated[tuple[Number, Number], BeforeValidator(_pair)]
Polynomial = Annotated[str | int, BeforeValidator(_polynomial)]


class Keys(BaseModel):
    """What every file has."""

    model_config = ConfigDict(frozen=True)

    name: Annotated[str, AfterValidator(_name)]


K = TypeVar("K", bound=Keys)


def read_keys(model: type[K], given: Mapping[str, Any]) -> K:
    """Validate a mapping, and refuse its first fault in one line."""
    for key in given:
        if key not in model.model_fields:
            raise unknown("key", key, model.model_fields, KEY_SYNONYMS)
    try:
        return model.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "missing":
            raise InputError(f"the key {fault['loc'][0]!r} is missing") from None
        cause = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
        raise InputError(f"{fault['loc'][0]} {cause}") from None


def brief(number: int) -> str:
    """A number short enough for a one-line message."""
    return str(number) if abs(number) < 1 << 80 else f"{hex(number)[:14]}...{hex(number)[-8:]}"


def sign_advice(z: int, merit: str) -> str:
    """The end of a refusal of z. Libraries keep its sign apart, so a copy of it often has none."""
    return f'; -z {merit}: write z = "{hex(-z)}"'


def check_derived(key: str, given: int | None, derived: int, source: str) -> None:
    """Refuse a key that follows from the others and was given another value."""
    if given is not None and given != derived:
        raise InputError(f"{key} = {brief(given)} disagrees with {source}, which gives {brief(derived)}")
