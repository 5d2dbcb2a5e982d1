"""The stream that joins the stages inside a core."""

from amaranth.lib import data, stream

STATUS_BITS = 3


def beat_stream(bits: int, operations: int = 1) -> stream.Signature:
    """A stream of beats, in packets that hold a whole number of groups.

    A group is what a stage takes at once: the coordinates of a pair, or the coefficients of a result. In a
    request `status` counts on the last beat, and in a reply on every beat. For a stage with several
    `operations`, a beat also says which it is for, and whether it `ends` a head or a group.
    """
    choice = {"operation": range(operations), "ends": 1} if operations > 1 else {}
    return stream.Signature(data.StructLayout({"data": bits, "last": 1, "status": STATUS_BITS, **choice}))
