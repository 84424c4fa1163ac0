"""Pictures as patterns: one pixel is one cell, dark is alive, and transparent is dead."""

import io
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

Pixels = NDArray[np.bool_]

MAX_PIXELS = 50_000_000  # Decoding takes about 10 bytes for each.

_FORMATS = ["PNG", "GIF", "BMP", "JPEG"]
_TOO_LARGE = (
    f"The picture is past the limit of {MAX_PIXELS:,} pixels. Each pixel is a cell, so shrink it "
    "first: a few hundred pixels across is plenty."
)
_TINY = 9  # Up to this many pixels, a pattern may well fill its picture, as a block does.
_MOSTLY_DARK = 0.6  # Soups and still lifes are seldom more than half alive.


def read(content: bytes, notes: Notes) -> Pattern | None:
    """Return the pattern of a picture, or None if the content is no picture that lifekit reads."""
    from PIL import Image, UnidentifiedImageError

    try:
        # Opening reads only the header. Pillow warns of a size that is refused here anyway.
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(content), formats=_FORMATS)
        if picture.width * picture.height > MAX_PIXELS:
            raise LimitError(_TOO_LARGE)
        if picture.format in ("GIF", "PNG") and getattr(picture, "is_animated", False):
            notes.warn("This picture is an animation, and only its first frame was read.")
        dark = _dark_pixels(picture)
    except UnidentifiedImageError:
        return None
    except (LimitError, Image.DecompressionBombError):
        raise LimitError(_TOO_LARGE) from None
    except Exception:  # Pillow's decoders raise errors of many classes for damaged files.
        raise PatternError("This picture is damaged or cut off. Save it again, as PNG.") from None
    dark = _upright(dark, picture, notes)
    _check_background(dark, notes)
    _check_scale(dark, notes)
    return notes.pattern(best_store(Blocks.from_array(dark)))


def _dark_pixels(picture: "Image") -> Pixels:
    """Return which pixels are darker than middle gray, when the picture lies on white paper."""
    from PIL import Image

    if picture.mode.startswith("I"):  # Converting 16-bit grays would clip them, not scale them.
        grays = np.asarray(picture)
        dark: Pixels = (grays < 2**15) & (grays != picture.info.get("transparency", -1))
        return dark
    colors = picture.convert("RGBA")
    paper = Image.new("L", picture.size, "white")
    paper.paste(colors.convert("L"), mask=colors)
    return np.asarray(paper) < 128


def _upright(dark: Pixels, picture: "Image", notes: Notes) -> Pixels:
    """Turn the pixels as the picture's EXIF says, since a camera only notes which way is up."""
    from PIL import ExifTags, Image, ImageOps

    # Pillow writes all the tags of what it turns again, and fails on odd ones. So it gets only one.
    bare = Image.fromarray(dark)
    tag = ExifTags.Base.Orientation
    try:
        bare.getexif()[tag] = picture.getexif().get(tag)
    except Exception:  # These too are of many classes.
        notes.warn("This picture's note of which way is up is damaged, so it wasn't turned.")
    return np.asarray(ImageOps.exif_transpose(bare))


def _check_background(dark: Pixels, notes: Notes) -> None:
    has_dark_edges = dark[[0, -1]].all() and dark[:, [0, -1]].all()
    if not dark.any():
        notes.warn(
            "No pixel of this picture is dark, so the pattern is empty. Light and transparent "
            "pixels are dead: draw in a dark color, or invert the picture's colors."
        )
    elif dark.size > _TINY and (has_dark_edges or dark.mean() > _MOSTLY_DARK):
        notes.warn(
            "This picture's background seems to be dark, and dark pixels were read as live cells. "
            "To have the light ones instead, use Pattern.from_array(1 - p.to_array())."
        )


def _check_scale(dark: Pixels, notes: Notes) -> None:
    """Warn of a picture in which every row and every column is repeated, as in pixel art."""
    if np.count_nonzero(dark) <= _TINY:
        return
    repeats = np.concatenate([_repeats(dark), _repeats(dark.T)])
    scale = np.gcd.reduce(repeats)
    if scale > 1:
        notes.warn(
            f"This picture seems to be scaled up {scale} times, and each pixel was read as a cell. "
            f"To shrink it, use Pattern.from_array(p.to_array()[::{scale}, ::{scale}])."
        )
    elif repeats.min() > 2:  # It was scaled by a factor that isn't whole.
        notes.warn(
            f"This picture seems to be scaled up about {repeats.min()} times, and each pixel was "
            "read as a cell. Resize it so that one pixel is one cell."
        )


def _repeats(dark: Pixels) -> NDArray[np.intp]:
    """Return how many equal rows follow one another, from the first dark row to the last."""
    rows = np.pad(dark, [(1, 1), (0, 0)])
    changes = (rows[1:] != rows[:-1]).any(axis=1)
    return np.diff(np.flatnonzero(changes))
