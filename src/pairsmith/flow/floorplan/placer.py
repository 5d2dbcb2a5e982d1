"""A rough place for every cell: nets pull, and cells repel each other like charges.

The idea is ePlace's, by Lu et al. Only the DSPs and block RAMs get sites; nextpnr finds those of the rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dctn, idctn
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from pairsmith.flow.floorplan.bodies import Bodies
from pairsmith.flow.floorplan.grids import Grid, Site

Floats = NDArray[np.float64]

_STEPS = 2000
_SMOOTHING = np.geomspace(8, 0.5, _STEPS)
"""In tiles: how near the edge of its net's box a cell must be to feel the net."""
_REPULSION = np.geomspace(1e-4, 1, _STEPS)
_SITE_PULL = np.geomspace(0.05, 50, _STEPS * 4 // 5)
"""On a DSP or a block RAM, towards its site. After these steps it stays there."""
_REASSIGN_EVERY = 10
_AXIS_WEIGHTS = (1.3, 1.0)
"""Carry chains and the blocks lie in rows, so the horizontal wires run out first."""
_BLUR = 0.7
"""Of the charge, since a cell counts wholly in one tile."""
_FILLER_AREA = 16.0
"""In LUTs."""
_MOMENTUM, _RATE, _LONGEST_MOVE = 0.9, 0.5, 3
"""Of the gradient descent. A move is in tiles."""


class Blocks(NamedTuple):
    """Cells of one kind, and the sites that could hold them."""

    indices: list[int]
    sites: list[Site]


class _Wires:
    """The slope of the nets' half-perimeters, smoothed by log-sum-exp."""

    def __init__(self, bodies: Bodies) -> None:
        self._pins = bodies.pins
        self._starts = np.cumsum(bodies.net_sizes) - bodies.net_sizes
        self._net = np.repeat(np.arange(len(bodies.net_sizes)), bodies.net_sizes)

    def slope(self, cells: Floats, smoothing: float) -> Floats:
        """At each pin, along the axis that `cells` are measured on."""
        pins = cells[self._pins] / smoothing
        return self._softmax(pins) - self._softmax(-pins)

    def _softmax(self, pins: Floats) -> Floats:
        weights: Floats = np.exp(pins - np.maximum.reduceat(pins, self._starts)[self._net])
        return weights / np.add.reduceat(weights, self._starts)[self._net]


class _Field:
    """The slope of the potential, from Poisson's equation by cosine transforms."""

    def __init__(self, grid: Grid) -> None:
        self._corner = np.array([grid.columns.start, grid.rows.start])
        self._shape = width, height = len(grid.columns), len(grid.rows)
        frequencies = np.add.outer(*((np.pi * np.arange(size) / size) ** 2 for size in (width, height)))
        frequencies[0, 0] = np.inf  # an even charge pushes nothing
        self._response = np.exp(-_BLUR * frequencies) / frequencies

    def slope(self, cells: Floats, charges: Floats) -> list[Floats]:
        tiles = np.ravel_multi_index(tuple((cells - self._corner).astype(int).T), self._shape, mode="clip")
        charge = np.bincount(tiles, charges, self._response.size).reshape(self._shape)
        potential = idctn(dctn(charge) * self._response)
        return [charges * along.ravel()[tiles] for along in np.gradient(potential)]


def place(
    bodies: Bodies, blocks: Sequence[Blocks], grid: Grid, density: float
) -> tuple[Floats, dict[int, Site]]:
    """Each cell's column and row, and each block's site. `density` is the area that a tile should hold."""
    random = np.random.default_rng(1)
    low = np.array([grid.columns.start, grid.rows.start], float)
    size = np.array([len(grid.columns), len(grid.rows)], float)
    # Fillers have a charge and no nets. They take up the spare tiles, which keeps the design together.
    fillers = int(max(0, size.prod() * density - bodies.area.sum()) / _FILLER_AREA)
    count = bodies.count + fillers
    body = np.concatenate([bodies.body, np.arange(bodies.count, count)])
    charges = np.concatenate([bodies.area, np.full(fillers, _FILLER_AREA)])
    offsets = np.zeros((len(body), 2))
    offsets[: len(bodies.offset), 0] = bodies.offset
    extents = np.zeros((count, 2))
    np.maximum.at(extents, body, offsets)
    pin_bodies = body[bodies.pins]
    # One more, so that a body with no nets and no area still has a stiffness.
    pin_counts = np.bincount(pin_bodies, minlength=count) + (np.arange(count) < bodies.count)
    masses = np.bincount(body, charges)

    wires, field = _Wires(bodies), _Field(grid)
    middle = random.normal(size / 2, 2, (bodies.count, 2))
    places = low + np.vstack([middle, size * random.random((fillers, 2))])
    velocity = np.zeros_like(places)
    for step, (smoothing, repulsion) in enumerate(zip(_SMOOTHING, _REPULSION, strict=True)):
        cells = places[body] + offsets
        slope = np.stack(
            [
                weight * np.bincount(pin_bodies, wires.slope(along, smoothing), count)
                + repulsion * np.bincount(body, push)
                for weight, along, push in zip(
                    _AXIS_WEIGHTS, cells.T, field.slope(cells, charges), strict=True
                )
            ],
            axis=1,
        )
        stiffness = pin_counts / smoothing + repulsion * density * masses
        is_pulling = step < len(_SITE_PULL)
        if is_pulling and step % _REASSIGN_EVERY == 0:
            sites = _assign(blocks, cells)
            sited = body[list(sites)]
            targets = np.array([site[:2] for site in sites.values()]).reshape(-1, 2)
        if is_pulling:
            slope[sited] += _SITE_PULL[step] * (places[sited] - targets) / 2
            stiffness[sited] += _SITE_PULL[step]
        velocity = (_MOMENTUM * velocity - _RATE * slope / stiffness[:, None]).clip(
            -_LONGEST_MOVE, _LONGEST_MOVE
        )
        places = (places + velocity).clip(low, low + size - extents)
        if not is_pulling:
            places[sited] = targets
    return places[bodies.body] + offsets[: len(bodies.body)], sites


def _assign(blocks: Sequence[Blocks], cells: Floats) -> dict[int, Site]:
    """A site for each block, with the least sum of squared distances."""
    assigned: dict[int, Site] = {}
    for members, sites in blocks:
        _, chosen = linear_sum_assignment(cdist(cells[members], [site[:2] for site in sites], "sqeuclidean"))
        assigned |= {member: sites[index] for member, index in zip(members, chosen, strict=True)}
    return assigned
