"""Pictures as patterns: one pixel is one cell, dark is alive, and transparent is dead."""

import io
import re
import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lifekit._base.errors import LimitError, PatternError
from lifekit._io.formats.notes import Notes
from lifekit._life.pattern import Pattern
from lifekit._life.storage import Blocks, best_store

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 50_000_000  # Decoding takes about 10 bytes for each.

_FORMATS = ["PNG", "GIF", "BMP", "JPEG"]
# A text may start with "BM", so a BMP is known by the zeros that follow its size.
_SIGNATURE = re.compile(rb"\x89PNG|GIF8[79]a|BM.{4}\0{4}|\xff\xd8\xff", re.DOTALL)


def recognizes(content: bytes) -> bool:
    return bool(_SIGNATURE.match(content))


def read(content: bytes, notes: Notes) -> Pattern:
    from PIL import Image, ImageOps

    try:
        # Opening reads only the header. Pillow warns of a size that is refused here anyway.
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(content), formats=_FORMATS)
        if picture.width * picture.height > MAX_PIXELS:
            raise _too_large()
        if picture.format in ("GIF", "PNG") and getattr(picture, "is_animated", False):
            notes.warn("This picture is an animation, and only its first frame was read.")
        ImageOps.exif_transpose(picture, in_place=True)  # A camera only notes which way is up.
        dark = _dark_pixels(picture)
    except LimitError:
        raise
    except Image.DecompressionBombError:
        raise _too_large() from None
    except Exception:  # Pillow's decoders raise errors of many classes for damaged files.
        raise PatternError("This picture is damaged or cut off. Save it again, as PNG.") from None

    if not dark.any():
        notes.warn(
            "No pixel of this picture is dark, so the pattern is empty. Light and transparent "
            "pixels are dead: draw in a dark color, or invert the picture's colors."
        )
    return notes.pattern(best_store(Blocks.from_array(dark)))


def _dark_pixels(picture: "Image") -> NDArray[np.bool_]:
    """Return which pixels are darker than middle gray, when the picture lies on white paper."""
    from PIL import Image

    if picture.mode.startswith("I"):  # Converting 16-bit grays would clip them, not scale them.
        grays = np.asarray(picture)
        dark: NDArray[np.bool_] = (grays < 2**15) & (grays != picture.info.get("transparency", -1))
        return dark
    colors = picture.convert("RGBA")
    paper = Image.new("L", picture.size, "white")
    paper.paste(colors.convert("L"), mask=colors)
    return np.asarray(paper) < 128


def _too_large() -> LimitError:
    return LimitError(
        f"The picture is past the limit of {MAX_PIXELS:,} pixels. Each pixel is a cell, so "
        "shrink it first: a few hundred pixels across is plenty."
    )
