"""Pictures as patterns."""

import gzip
import io
import re
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFile, ImageOps

from lifekit import LimitError, Pattern, PatternError, load, parse, pattern

pytestmark = pytest.mark.filterwarnings("error")

GUN = pattern("gosper gun").shift(1, 2)
ALIVE = GUN.to_array((0, 0, 40, 12)).astype(bool)


def saved(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def painted(live, dead, dtype=np.uint8):
    where = ALIVE[..., None] if isinstance(live, tuple) else ALIVE
    return Image.fromarray(np.where(where, live, dead).astype(dtype))


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        *(("PNG", mode) for mode in ["1", "L", "LA", "P", "RGB", "RGBA"]),
        *(("BMP", mode) for mode in ["1", "P", "RGB"]),
        *(("JPEG", mode) for mode in ["L", "RGB", "CMYK"]),
        ("GIF", "P"),
    ],
)
def test_dark_is_alive(tmp_path, format, mode):
    content = saved(painted(0, 255).convert(mode), format)
    (tmp_path / "no suffix").write_bytes(content)
    assert load(tmp_path / "no suffix") == load(io.BytesIO(gzip.compress(content))) == GUN


@pytest.mark.parametrize(
    "content",
    [
        saved(painted(127, 128)),
        saved(painted((0, 0, 160), (255, 255, 0))),
        saved(painted(20_000, 40_000, np.uint16)),
        saved(painted((0, 0, 0, 255), (0, 0, 0, 0))),
        saved(painted((0, 0, 0, 200), (0, 0, 0, 60))),
        saved(painted((9, 9, 9), (0, 0, 0)), transparency=(0, 0, 0)),
        saved(painted(9, 0).convert("P"), transparency=0),
        saved(painted(9, 0).convert("P"), "GIF", transparency=0),
        saved(painted(9, 0, np.uint16), transparency=0),
    ],
    ids=range(9),
)
def test_light_and_transparent_are_dead(content):
    assert load(io.BytesIO(content)) == GUN


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_turned_upright(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    content = saved(painted(0, 255), "JPEG", exif=exif, quality=95)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    assert parse(content) == Pattern.from_array(np.asarray(upright) < 128)
    assert (parse(content) == GUN) == (orientation == 1)


def test_a_picture_whose_tags_are_damaged_is_whole():
    with pytest.warns(UserWarning, match="which way is up"):
        assert parse(saved(painted(0, 255), exif=b"Exif\0\0nonsense")) == GUN


def as_advised(picture, doubt):
    """Read a picture, and run the calls that its warnings recommend."""
    with pytest.warns(UserWarning, match=doubt) as caught:
        p = parse(saved(picture))
    for warning in caught:
        p = eval(
            re.search(r"use (Pattern.*)\.$", str(warning.message))[1], {"Pattern": Pattern, "p": p}
        )
    return p.shift(-p.bbox.x, -p.bbox.y)


@pytest.mark.parametrize("scale", [2, 7])
def test_a_picture_that_was_scaled_up(scale):
    picture = painted(0, 255).resize((40 * scale, 12 * scale), Image.Resampling.NEAREST)
    cropped = picture.crop((1, 1, *picture.size))  # Its margins aren't whole cells.
    assert as_advised(cropped, f"scaled up {scale} times") == pattern("gosper gun")


def test_a_picture_that_was_scaled_by_no_whole_factor():
    with pytest.warns(UserWarning, match="scaled up about 7 times"):
        parse(saved(painted(0, 255).resize((300, 90), Image.Resampling.NEAREST)))


@pytest.mark.parametrize("box", [(0, 0, 40, 12), (0, 2, 38, 11)], ids=["margin", "none"])
def test_a_picture_that_is_white_on_dark(box):
    assert as_advised(painted(255, 30).crop(box), "background") == pattern("gosper gun")


@pytest.mark.parametrize("name", ["block", "glider", "pond", "lwss", "pulsar"])
def test_a_pattern_that_fills_its_picture_gets_no_warning(name):
    assert parse(saved(Image.fromarray(pattern(name).to_array() == 0))) == pattern(name)


def test_an_animation_and_a_picture_with_nothing_dark_get_a_warning():
    film = saved(painted(0, 255), "GIF", save_all=True, append_images=[painted(255, 0)])
    with pytest.warns(UserWarning, match="first frame"):
        assert parse(film) == GUN
    with pytest.warns(UserWarning, match="No pixel .* is dark"):
        assert parse(saved(painted((255, 255, 255, 255), (0, 0, 0, 0)))) == Pattern()


@pytest.mark.parametrize("side", [7_072, 10_000, 60_000])
def test_too_large_a_picture_is_refused_before_it_is_decoded(side, monkeypatch):
    png = saved(painted(0, 255))
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    png = png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
    gif = saved(painted(0, 255), "GIF")
    gif = gif[:6] + struct.pack("<HH", side, side) + gif[10:]
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda self: pytest.fail("It was decoded."))
    for content in [png, gif]:
        with pytest.raises(LimitError, match="50,000,000 pixels"):
            parse(content)


@pytest.mark.parametrize("format", ["PNG", "GIF", "BMP", "JPEG"])
def test_a_picture_that_is_cut_off(format):
    content = saved(painted(0, 255), format)
    with pytest.raises(PatternError, match="damaged or cut off"):
        parse(content[: len(content) // 2])


def test_other_pictures_and_other_calls_get_advice():
    with pytest.raises(PatternError, match="PNG, GIF, BMP or JPEG"):
        parse(saved(painted(0, 255), "TIFF"))
    with pytest.raises(PatternError, match="without format="):
        load(io.BytesIO(saved(painted(0, 255))), format="rle")
    with pytest.warns(UserWarning, match="BMW"):
        assert parse(b"BMW logo\nOO\nOO").population == 4
