"""What a core says of a request, on every beat of its reply."""

from enum import IntEnum


class Status(IntEnum):
    """Where several apply, a core gives the lowest."""

    OK = 0
    LENGTH = 1
    NONCANONICAL = 2
    OFF_CURVE = 3
    SUBGROUP = 4
    UNKNOWN_OPERATION = 5
    """Only from a core with operations, and whatever else applies."""

    def text(self, point: str = "a point") -> str:
        """A phrase for it, which calls any point at fault by the given name."""
        return {
            Status.OK: "ok",
            Status.LENGTH: "the request has the wrong length",
            Status.NONCANONICAL: "an element is not canonical",
            Status.OFF_CURVE: f"{point} is not on its curve",
            Status.SUBGROUP: f"{point} is outside its subgroup",
            Status.UNKNOWN_OPERATION: "the core has no operation with this code",
        }[self]


HIGHEST_STATUS = {"none": Status.NONCANONICAL, "curve": Status.OFF_CURVE, "full": Status.SUBGROUP}
"""For each value of `--checks`."""
