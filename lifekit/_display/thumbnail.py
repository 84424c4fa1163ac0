"""The small picture that a pattern shows of itself in a notebook."""

import base64
import html
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifekit._base.box import Box
from lifekit._display import captions, colors, framing, raster, shading
from lifekit._life.pattern import Pattern, rule_of, store_of


def png(p: Pattern, box: Box | None = None, width: int = 480, height: int = 280) -> bytes:
    """Return a PNG of the pattern, or of `box`, of about `width` by `height` pixels at most."""
    box = box or framing.around(framing.subject(p))
    size = raster.canvas_size(box, width, height, cell=20)
    pixels = raster.render(shading.Coloring(None, store_of(p)), rule_of(p), box, *size)
    return _encode_png(pixels, raster.palette(shading.kinds(None), colors.LIGHT))


def _encode_png(pixels: raster.Pixels, palette: NDArray[np.uint8]) -> bytes:
    """Write a PNG without Pillow, since a pattern must show itself where there is only NumPy."""
    height, width = pixels.shape
    bit_depth = 8
    color_type = 3  # The pixels are indices into a palette.
    rows = np.pad(pixels, ((0, 0), (1, 0)))  # Each row starts with a 0, for "not filtered".
    chunks = [
        _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bit_depth, color_type, 0, 0, 0)),
        _chunk(b"PLTE", palette.tobytes()),
        _chunk(b"IDAT", zlib.compress(rows.tobytes())),
        _chunk(b"IEND", b""),
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def _chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def mimebundle(p: Pattern) -> dict[str, Any]:
    """Return the picture with its caption, and plainer forms for viewers without HTML."""
    picture = base64.b64encode(png(p)).decode()
    name = captions.one_line(p.name or "", 80)
    caption = captions.caption(p)
    image = captions.image_tag(
        "image/png", picture, f"{name or 'A pattern'}: a grid with {caption}"
    )
    heading = f"<b>{html.escape(name)}</b>: " if name else ""
    # The two classes keep MathJax 2 and 3 from reading a name with dollar signs as a formula.
    page = f'<div class="tex2jax_ignore mathjax_ignore">{image}<div>{heading}{caption}</div></div>'
    return {"text/html": page, "image/png": picture, "text/plain": repr(p)}
