"""A JSON file that lists what was written beside it, and that shows whether it was itself edited."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, StringConstraints

from pairsmith.documents import Document, parse_json
from pairsmith.errors import InputError
from pairsmith.export.headers import FIRST_RELEASE

LARGEST_FILE = 1 << 22

# These reach command lines, scripts and file operations: no option, no space, nothing outside the folder.
FileName = Annotated[str, StringConstraints(pattern=r"^(\w[\w.-]*/)*\w[\w.-]*$")]


class Record(Document):
    model_config = ConfigDict(frozen=True, strict=True)

    generator: str
    seal: str | None = None
    """The SHA-256 of the other keys."""
    written: dict[FileName, str] = Field(default_factory=dict)
    """The SHA-256 of every other file that was written."""

    def listing(self, contents: Mapping[str, bytes]) -> Self:
        """The sealed record of these files."""
        written = {name: digest(content) for name, content in sorted(contents.items())}
        listed = self.model_copy(update={"written": written})
        return listed.model_copy(update={"seal": _seal(json.loads(listed.to_json()))})

    def to_json(self) -> str:
        # A record that was read gains no key that came after its release.
        keys = self.model_dump(mode="json", exclude_none=True, exclude_unset=True)
        order = {"format": -2, "generator": -1, "seal": 1, "written": 2}  # the least read go last
        return (
            json.dumps({key: keys[key] for key in sorted(keys, key=lambda k: order.get(k, 0))}, indent=2)
            + "\n"
        )

    def repeats(self, earlier: "Record") -> bool:
        """Whether this has all that an earlier record says of the design."""
        said = earlier.model_dump(exclude=set(Record.model_fields))
        return said == self.model_dump(include=set(said))

    def is_intact(self, path: Path) -> bool:
        """Whether the file from which this was read is unedited, so that its digests prove something."""
        if self.generator == FIRST_RELEASE:  # it sealed nothing, so only the layout can tell
            return path.read_text("utf-8-sig") == self.to_json()
        return self.seal == _seal(read_json(path))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_json(path: Path, largest: int = LARGEST_FILE) -> Any:
    """The plain value in a JSON file of ours."""
    try:
        if path.stat().st_size > largest:
            raise InputError(f"{damaged(path)} is larger than {largest >> 20} MiB")
        return parse_json(path.read_bytes(), damaged(path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def damaged(path: Path) -> str:
    """What a refusal calls a file of ours that cannot be understood."""
    return f"the damaged {path}"


def _seal(keys: Mapping[str, Any]) -> str:
    """Of the values, not the bytes: another line ending or indent is no edit."""
    return digest(json.dumps({key: keys[key] for key in keys.keys() - {"seal"}}, sort_keys=True).encode())
