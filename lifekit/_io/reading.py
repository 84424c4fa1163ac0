"""parse and load: from whatever users have in hand to the reader of one format."""

from __future__ import annotations

import difflib
import os
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from lifekit._base.errors import PatternError, quoted
from lifekit._io import pictures
from lifekit._io.catalog import name_in_catalog
from lifekit._io.errors import file_error
from lifekit._io.formats import suffixes
from lifekit._io.formats.decoding import as_text, check_size, read_all, unzipped
from lifekit._io.formats.notes import Notes
from lifekit._io.guessing.detection import READERS, read
from lifekit._life.pattern import Pattern


def parse(text: str, *, format: str | None = None) -> Pattern:
    """Read a pattern from pasted text: an RLE, a drawing, an apgcode, a table, and more.

    The content decides the format. Where it could be two, name one with `format`: "rle",
    "plaintext", "life105", "life106", "macrocell", "apgcode", "coordinates" or "grid".
    A warning names any line that was passed over, such as a title.

    >>> parse("bo$2bo$3o!") == parse(".O.\\n..O\\nOOO")
    True
    """
    content: object = text
    if isinstance(content, bytes | bytearray | memoryview):
        return _read(bytes(content), _known_format(format))
    if not isinstance(content, str):
        raise suffixes.wrong_type(content, "parse takes text")
    if suffixes.looks_like_a_path(text):  # A name such as "xq4_153.rle" would pass for a pattern.
        raise PatternError(suffixes.advice_on_place(text))
    try:
        return _read(text, _known_format(format))
    except PatternError:
        if advice := suffixes.advice_on_place(text) or _advice_on_name(text):
            raise PatternError(advice) from None
        raise


def load(
    path: str | os.PathLike[str] | IO[Any],
    *,
    format: str | None = None,
    encoding: str | None = None,
) -> Pattern:
    """Read a pattern from a path, an open file, or a FileUpload widget, as `parse` would.

    It may also be a picture (PNG, GIF, BMP or JPEG): one pixel is one cell, dark is alive, and
    transparent is dead.

    The file may be gzipped, and its suffix doesn't count. Give `encoding`, such as "gbk", for
    a file that is neither in Unicode nor in this computer's own encoding.

    >>> from lifekit import save
    >>> save("glider", "glider.rle")
    >>> load("glider.rle").population
    5
    """
    format = _known_format(format)
    name, content = _name_and_content(path)
    file = quoted(os.path.basename(name)) if isinstance(name, str) else None
    try:
        return _read(content, format, encoding, file)
    except PatternError as error:
        if file is None:
            raise
        raise type(error)(f"Can't load {file}. {error}") from None


def _read(
    content: str | bytes, format: str | None, encoding: str | None = None, file: str | None = None
) -> Pattern:
    """Read a picture or a text, and pass its reader's warnings on to the user."""
    notes = Notes()
    pattern = None
    if isinstance(content, bytes):
        content = unzipped(content)  # as_text does so again, since some servers compress twice.
        if b"\0" in content:  # Every picture has one, and few texts do.
            pattern = pictures.read(content, notes)
    if pattern is not None and format:
        raise PatternError("This is a picture. Open it with load(path), without format=.")
    if pattern is None:
        pattern = read(as_text(content, encoding), format, notes)
    for warning in notes.warnings():
        # The third level of the stack is the caller of parse or load.
        warnings.warn(f"{file}: {warning}" if file else warning, stacklevel=3)
    return pattern


def _known_format(format: object) -> str | None:
    if format is None:
        return None
    key = re.sub(r"[\s._-]", "", format.lower()) if isinstance(format, str) else ""
    if key in READERS:
        return key
    meant = suffixes.FORMAT_OF_SUFFIX.get(f".{key}")
    hint = f' Did you mean "{meant}"?' if meant else ""
    raise PatternError(
        f"There is no format {quoted(format)}.{hint} "
        f"Leave format out, or use one of: {', '.join(READERS)}."
    )


def _name_and_content(source: Any) -> tuple[object, str | bytes]:
    """Return the name, if it has one, and the content of anything that `load` takes."""
    if isinstance(source, str | os.PathLike):
        return os.fsdecode(source), content_at(os.fsdecode(source))
    if isinstance(source, bytes | bytearray | memoryview):
        return None, bytes(source)
    if hasattr(source, "read"):
        return getattr(source, "name", None), _content_of(source)
    files = _uploaded_files(source)
    if files is None:
        raise suffixes.wrong_type(
            source, 'load takes a path, such as "glider.rle", or an open file'
        )
    if not files:
        raise PatternError("Nothing has been uploaded yet. Choose a file, and run this cell again.")
    if len(files) > 1:
        raise PatternError(f"The upload holds {len(files)} files. Load one from upload.value.")
    return files[0].get("name"), bytes(files[0]["content"])


def _uploaded_files(source: Any) -> list[Mapping[str, Any]] | None:
    """Return the files of a FileUpload widget, of its value, or of one item of that value."""
    value = getattr(source, "value", source)
    if _is_upload(value):
        return [value]
    if isinstance(value, tuple | list) and all(map(_is_upload, value)):
        return list(value)
    if isinstance(value, Mapping) and all(map(_is_upload, value.values())):  # ipywidgets 7
        return [{"name": name, **file} for name, file in value.items()]
    return None


def _is_upload(file: object) -> bool:
    return isinstance(file, Mapping) and isinstance(file.get("content"), bytes | memoryview)


def _content_of(file: Any) -> Any:
    if getattr(file, "closed", False) or (hasattr(file, "readable") and not file.readable()):
        raise PatternError("That file isn't open for reading. Give load its path instead.")
    try:
        return read_all(file)
    except UnicodeError:  # It was opened as text, but is gzipped or in another encoding.
        if not (hasattr(file, "buffer") and file.seekable()):
            raise PatternError('That file isn\'t plain text. Open it with mode "rb".') from None
        file.buffer.seek(0)
        return read_all(file.buffer)


def content_at(path: str) -> Any:
    """Return the bytes of a file, or raise an error that says what to type."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            check_size(os.fstat(file.fileno()).st_size)
            return read_all(file)
    except PatternError:
        raise
    except (OSError, ValueError) as error:  # A path with a null character is a ValueError.
        raise file_error(getattr(error, "errno", None), _not_opened(path, error)) from None


def _not_opened(path: str, error: Exception) -> str:
    if suffixes.ADDRESS.fullmatch(path):
        return suffixes.NO_DOWNLOADS
    if advice := suffixes.advice_on_text(path):  # The path "C:\new" seems to have rows too.
        return f"{advice} {suffixes.RAW_STRING}" if "\n" in path else advice
    suffixes.check_backslashes(path)
    if os.path.isdir(path or os.curdir):
        return f"{quoted(path)} is a folder. Give the path of one file in it."
    if not isinstance(error, FileNotFoundError):
        return f"Can't open {quoted(path)}: {getattr(error, 'strerror', error)}."
    file = Path(os.path.expanduser(path)).absolute()
    beside = os.listdir(file.parent) if os.access(file.parent, os.R_OK) else []
    close = difflib.get_close_matches(file.name, beside, 1, cutoff=0.7)
    advice = f"Did you mean {quoted(close[0])}?" if close else _advice_on_name(file.stem)
    advice = advice or "Check the name, or give the whole path."
    return f"There is no file {quoted(file.name)} in {str(file.parent)!r}. {advice}"


def _advice_on_name(text: str) -> str | None:
    name = name_in_catalog(text) if len(text) < 100 else None
    return name and f'For the pattern of that name in the catalog, use pattern("{name}").'
