"""Choices and logic in constant time. A machine without a selector does them by arithmetic."""

from collections.abc import Mapping
from functools import reduce
from typing import Any, TypeVar, cast

from pairsmith.formulas.element import E, Test, elements_of, refill
from pairsmith.status import Status

T = TypeVar("T")


def select(flag: Any, if_set: T, if_clear: T) -> T:
    """One of two nests of the same shape."""
    pairs = zip(elements_of(if_set), elements_of(if_clear), strict=True)
    return cast(T, refill(if_set, (flag.select(*pair) for pair in pairs)))


def negation(flag: E) -> E:
    return flag.select(flag.constant(0), flag.constant(1))


def both(*flags: E) -> E:
    return reduce(lambda first, second: first.select(second, first.constant(0)), flags)


def either(first: E, second: E) -> E:
    return first.select(first.constant(1), second)


def is_below(whole: E, limit: int) -> E:
    excess = whole.whole_sum(1, whole.whole(limit), -1)
    return excess.select(whole.constant(1), whole.constant(0), Test.NEGATIVE)


def status_of(passed: Mapping[Status, E]) -> E:
    """The lowest status whose test has failed, or 0, as an element."""
    status = next(iter(passed.values())).constant(0)
    for code in sorted(passed, reverse=True):
        status = passed[code].select(status, status.constant(code))
    return status
