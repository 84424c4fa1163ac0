"""Where the catalog, the lessons and the docs are."""

from pathlib import Path


def data_folder(name: str) -> Path:
    """Return "patterns", "notebooks" or "docs": in an installed package, or beside a clone's."""
    package = Path(__file__).parents[1]
    installed = package / "_data" / name
    return installed if installed.is_dir() else package.parent / name
