"""The body of an RLE, such as "bo$2bo$3o", to and from cells, with NumPy.

A token is a tag with an optional count before it. "b" is dead cells, "o" is live cells, and "$"
is ends of rows. Drawings and grids are read here too, once translated to those tags.

Decoding makes a few passes over each batch, and never loops over its tokens. A running sum of the
counts gives each tag's distance from the start, as if all rows were laid end to end. Taking away
the distance of its row's start gives its x.
"""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lifekit._io.formats.canvas import Canvas, in_reading_order
from lifekit._io.formats.digits import (
    format_numbers,
    integer,
    integers,
    numbers_at,
    stretches,
    too_long,
)
from lifekit._io.formats.lines import BATCH
from lifekit._life.storage import Store
from lifekit._life.storage.blocks import Integers, plus

DEAD = ord("b")
LIVE = ord("o")
ROW_END = ord("$")
_INT64_DIGITS = 12  # A batch of counts with this many digits still sums within int64.
_TAG = re.compile(rb"[bo$]")


def decode(body: bytes, canvas: Canvas, left: int = 0, top: int = 0) -> tuple[int, int]:
    """Add the cells of a body that ends in a tag. Return the width and height that it covers."""
    x = y = width = start = 0
    while start < len(body):
        tag = _TAG.search(body, min(start + BATCH, len(body) - 1))
        if not tag or tag.end() - start > 2 * BATCH:
            raise too_long()
        codes = np.frombuffer(body, np.uint8, tag.end() - start, start)
        start = tag.end()
        counts = _counts(codes)

        row_ends = np.flatnonzero(codes == ROW_END)
        row_ys = np.concatenate([[0], np.cumsum(counts[row_ends])])
        may_overlap = not counts[row_ends].all()  # "0$" starts the same row again.
        counts[row_ends] = 0
        live = np.flatnonzero(codes == LIVE)
        lengths = counts[live]
        if not lengths.all():  # "0o" is no cell.
            live = live[lengths > 0]
            lengths = counts[live]
        distances = np.cumsum(counts, out=counts)
        # The first row goes on from where the batch before stopped, and so began x earlier.
        row_starts = np.concatenate([plus(integers([0]), -x), distances[row_ends]])

        runs_per_row = np.diff(np.searchsorted(live, row_ends), prepend=0, append=len(live))
        xs = distances[live] - lengths - np.repeat(plus(row_starts, -left), runs_per_row)
        ys = np.repeat(plus(row_ys, top + y), runs_per_row)
        canvas.add_runs(xs, ys, lengths, may_overlap=may_overlap)

        x = int(distances[-1]) - int(row_starts[-1])
        y += int(row_ys[-1])
        width = max(width, x, int(np.diff(row_starts).max(initial=0)))
    return width, y + 1 if x else y


def _counts(codes: NDArray[np.uint8]) -> Integers:
    """Return a number for each character: for a tag its count, and for a digit 0."""
    # Most counts have up to two digits, and those are read in bytes, which is much the quickest.
    padded = np.concatenate([np.full(3, DEAD, np.uint8), codes])
    digits = padded - np.uint8(ord("0"))
    is_digit = digits < 10
    is_tag = ~is_digit[3:]
    has_units = is_tag & is_digit[2:-1]
    has_tens = has_units & is_digit[1:-2]
    has_hundreds = has_tens & is_digit[:-3]
    units = digits[2:-1] * has_units  # Multiplying by a mask is far quicker than np.where.
    tens = digits[1:-2] * has_tens
    without_count = is_tag & ~has_units
    counts: Integers = (10 * tens + units + without_count).astype(np.int64)
    if not has_hundreds.any():
        return counts

    # Where three digits in a row end, a longer count does. Its stretch lacks its first two digits.
    starts, ends = stretches(is_digit[2:] & is_digit[1:-1] & is_digit[:-2])
    ends = ends - 1
    lengths = ends - starts + 3
    if lengths.max() <= _INT64_DIGITS:
        counts[ends] = numbers_at(codes, ends, lengths)
        return counts
    counts = counts.astype(object)
    for end, length in zip(ends.tolist(), lengths.tolist(), strict=True):
        counts[end] = integer(codes[end - length : end].tobytes().decode())
    return counts


def encode(store: Store, left: int, top: int) -> Iterator[str]:
    """Yield the body, whose first row and column are at (left, top), in pieces of whole tokens."""
    x = y = 0  # This is just past the last live cell.
    held = 0  # The last run isn't written yet, since the next batch may go on with it.
    for xs, ys in in_reading_order(store, left, top):
        # Before each cell come some ends of rows, and then some dead cells.
        row_ends = ys - np.concatenate([integers([y]), ys[:-1]])
        after_previous = np.concatenate([integers([x]), xs[:-1] + 1])
        dead = xs - np.where(row_ends > 0, 0, after_previous)
        starts = np.flatnonzero((row_ends > 0) | (dead > 0))
        lengths = np.diff(starts, prepend=-held, append=len(xs))
        # The start of a run gives three tokens: the run before it, and the gap between them.
        counts = np.stack([lengths[:-1], row_ends[starts], dead[starts]], axis=1).ravel()
        tags = np.tile(np.array([LIVE, ROW_END, DEAD], np.uint8), len(starts))
        needed = np.flatnonzero(counts)
        yield format_numbers(counts[needed], tags[needed], omit_ones=True)
        x, y = int(xs[-1]) + 1, int(ys[-1])
        held = int(lengths[-1])
    if held:
        yield f"{held}o" if held > 1 else "o"
