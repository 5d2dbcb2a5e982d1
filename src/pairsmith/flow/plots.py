"""The pictures of a sweep. They need the extra `plots`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pairsmith.export.figures import PALETTE
from pairsmith.flow.pareto import Point, front
from pairsmith.flow.peers import Peer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARKERS = "osD^v<>"
_PEER_MARKERS = "*XP"
_PEER_LINES = (":", "--", "-.")
_INTERVAL = "µs between results (ours estimated)"


class Subject(NamedTuple):
    """A curve or a field, with what the sweep found for it."""

    name: str
    kind: str
    """Such as "characteristic 2". A line joins the subjects of one kind."""
    bits: int
    """Of the field that its results lie in."""
    points: Sequence[Point]
    peers: Sequence[Peer]

    @property
    def clocked_peers(self) -> list[Peer]:
        """One without a published clock has no time to draw."""
        return [peer for peer in self.peers if peer.mhz]

    @property
    def shown(self) -> list[Point]:
        return [point for point in self.points if point.luts and point.interval_us and not point.error]


def pareto_plot(subjects: Sequence[Subject], title: str, family: str) -> "Figure":
    """Time against LUTs, with each subject's front. Hollow marks are estimates."""
    figure = _figure(title, width=8 if len(subjects) == 1 else 9.5)
    axes: Any = figure.subplots()
    legend: dict[str, dict[str, Any]] = {}
    styles = _styles((subject.name, point.arch) for subject in subjects for point in subject.shown)
    for subject in subjects:
        for point in subject.shown:
            style = styles[subject.name, point.arch]
            legend[point.arch if len(subjects) == 1 else f"{subject.name}, {point.arch}"] = style
            axes.plot(point.luts, point.interval_us, **style, fillstyle=_fill(point))
        best = front([point.model_copy(update={"dsps": 0, "bram_kbits": 0}) for point in subject.shown])
        if len(best) > 1:
            line = legend["Pareto front"] = {"color": "0.6", "linewidth": 1}
            axes.step(
                *zip(*sorted((p.luts, p.interval_us) for p in best), strict=True),
                where="post",
                zorder=1,
                **line,
            )

    peers = [peer for subject in subjects for peer in subject.clocked_peers]
    labels = list(dict.fromkeys(map(_peer_label, peers)))
    for peer in peers:
        index = labels.index(_peer_label(peer))
        if peer.luts:
            axes.plot(peer.luts, peer.microseconds, **legend.setdefault(labels[index], _peer_mark(index)))
        else:
            line = {"color": "black", "linewidth": 1, "linestyle": _PEER_LINES[index % len(_PEER_LINES)]}
            axes.axhline(peer.microseconds, **legend.setdefault(labels[index], line))
    axes.set(xlabel=f"LUTs ({family})", ylabel=_INTERVAL)
    if styles:
        _make_logarithmic(axes, "xy")
        _add_legend(figure, legend, subjects)
    return figure


class _Mark(NamedTuple):
    bits: int
    values: tuple[float | None, float | None]
    """The interval, and the LUTs times that."""
    fill: str = "full"


def fields_plot(subjects: Sequence[Subject], title: str, family: str, x_label: str) -> "Figure":
    """Time, and LUTs × time, against the size of the field.

    A line has an architecture's points of least LUTs × time, or a peer that was built for several fields.
    """
    ours: defaultdict[str, list[_Mark]] = defaultdict(list)
    theirs: defaultdict[str, list[_Mark]] = defaultdict(list)
    for subject in sorted(subjects, key=lambda subject: subject.bits):
        for arch in dict.fromkeys(point.arch for point in subject.shown):
            best = min((p for p in subject.shown if p.arch == arch), key=lambda p: p.area_time)
            ours[f"{subject.kind}, {arch}"].append(
                _Mark(subject.bits, (best.interval_us, best.area_time), _fill(best))
            )
        for peer in subject.clocked_peers:
            values = peer.microseconds, peer.luts and peer.microseconds and peer.luts * peer.microseconds
            theirs[f"{subject.kind}, {peer.name}"].append(_Mark(subject.bits, values))
    lines = ours | {label: marks for label, marks in theirs.items() if len(marks) > 1}
    legend = _styles(lines)
    for label, style in legend.items():
        style |= (
            {"linestyle": "-", "markersize": 8} if label in ours else {"linestyle": "--", "markersize": 4}
        )

    figure = _figure(title, width=11)
    for column, axes in enumerate(figure.subplots(1, 2)):
        for label, style in legend.items():
            marks = [
                (mark.bits, mark.values[column], mark.fill) for mark in lines[label] if mark.values[column]
            ]
            axes.plot(
                [x for x, *_ in marks], [y for _, y, _ in marks], **style | {"marker": "", "linewidth": 1}
            )
            for x, y, fill in marks:
                axes.plot(x, y, **style, fillstyle=fill)
        axes.set(xlabel=x_label, ylabel=(_INTERVAL, f"LUTs ({family}) × µs")[column])
        if ours:
            _make_logarithmic(axes, "y")
    _add_legend(figure, legend, subjects)
    return figure


def _figure(title: str, width: float) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, 5), layout="constrained")
    figure.suptitle(title, parse_math=False)
    return figure


def _styles(series: Iterable[Hashable]) -> dict[Any, dict[str, Any]]:
    """Both the colour and the mark change from one to the next, so no two of the first 70 are alike."""
    return {
        key: {"color": PALETTE[i % len(PALETTE)], "marker": _MARKERS[i % len(_MARKERS)], "linestyle": ""}
        for i, key in enumerate(dict.fromkeys(series))
    }


def _fill(point: Point) -> str:
    return "full" if point.area == "measured" else "none"


def _peer_label(peer: Peer) -> str:
    return ", ".join(filter(None, (peer.name, peer.device, f"{peer.dsps} DSPs" if peer.dsps else None)))


def _peer_mark(index: int) -> dict[str, Any]:
    marker = _PEER_MARKERS[index % len(_PEER_MARKERS)]
    return {
        "color": ("black", "0.5")[index // len(_PEER_MARKERS) % 2],
        "marker": marker,
        "markersize": 8,
        "linestyle": "",
    }


def _make_logarithmic(axes: Any, sides: str) -> None:
    from matplotlib.ticker import AutoLocator, EngFormatter, LogLocator, NullLocator

    for side in sides:
        axes.set(**{f"{side}scale": "log"})
        axis = getattr(axes, f"{side}axis")
        low, high = axis.get_view_interval()
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if high > 5 * low else AutoLocator())
        axis.set_major_formatter(EngFormatter(sep=""))
        axis.set_minor_locator(NullLocator())
    axes.grid(color="0.92")
    axes.set_axisbelow(True)


def _add_legend(figure: "Figure", styles: dict[str, dict[str, Any]], subjects: Sequence[Subject]) -> None:
    from matplotlib.lines import Line2D

    handles = [Line2D([], [], **style) for style in styles.values()]
    has_estimates = any(point.area == "estimated" for subject in subjects for point in subject.shown)
    legend = figure.legend(
        handles,
        list(styles),
        loc="outside right center",
        title="Hollow: estimated LUTs" if has_estimates else None,
        ncols=1 + len(handles) // 24,
        fontsize="small",
        title_fontsize="small",
        frameon=False,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
