"""The errors and the warning that users are meant to see, and the matching of the names that they type."""

import difflib
import inspect
import itertools
import traceback
import warnings
from collections.abc import Iterable, Mapping


class InputError(ValueError):
    """Input or usage that pairsmith refuses. The message is one line that names the cause."""


class Fault(Exception):
    """The files in a folder do not do what their manifest says. The message is one line."""


class Notice(UserWarning):
    """What a user should know of work that went on all the same. The message is one line."""


def notify(news: str) -> None:
    """Give a `Notice`, as from the line that called pairsmith."""
    modules = (
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(inspect.currentframe())
    )
    ours = list(itertools.takewhile(lambda module: module.startswith("pairsmith."), modules))
    warnings.warn(Notice(" ".join(news.splitlines())), stacklevel=len(ours) + 1)


def unknown(kind: str, given: str, known: Iterable[str], synonyms: Mapping[str, str] = {}) -> InputError:
    """The refusal of a name that is not among `known`. It suggests a synonym, or else the nearest name."""
    choices = list(known)
    meant = synonyms.get(plain(given))
    by_spelling = {choice.lower(): choice for choice in choices}
    close = [by_spelling[match] for match in difflib.get_close_matches(given.lower(), by_spelling, n=1)]
    nearest = [meant] if meant in choices else close
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {kind} {given[:60]!r}; {hint}")


def one_of(option: str, given: str, choices: Iterable[str]) -> str:
    """The choice that `given` names, in either case and with `_` for `-`."""
    by_spelling = {plain(name): name for name in choices}
    if plain(given) not in by_spelling:
        raise unknown(option, given, by_spelling.values())
    return by_spelling[plain(given)]


def plain(name: str) -> str:
    """A name without the differences in spelling that carry no meaning."""
    return name.strip().lower().replace("_", "-")
