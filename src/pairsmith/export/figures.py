"""What all pictures share: their formats, their colours, and files that are fit for a paper."""

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
PALETTE = (
    *("#332288", "#cc6677", "#117733", "#999933", "#88ccee"),
    *("#882255", "#44aa99", "#aa4499", "#ddcc77", "#bbbbbb"),
)
"""Paul Tol's muted scheme and a grey. Colour-blind readers can tell them apart too."""
_PNG_DPI = 200
_NO_DATE = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def render(figure: "Figure", image_format: str) -> bytes:
    """The same bytes every time. A PDF embeds TrueType fonts, since publishers refuse Type 3."""
    from matplotlib import rc_context

    picture = io.BytesIO()
    with rc_context({"svg.hashsalt": "pairsmith", "pdf.fonttype": 42}):
        figure.savefig(picture, format=image_format, dpi=_PNG_DPI, metadata=_NO_DATE[image_format])
    return picture.getvalue()
