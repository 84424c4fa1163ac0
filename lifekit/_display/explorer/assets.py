"""The scripts and the styles, as the single texts that a widget and a page need."""

import re
from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
_STYLES = ("theme", "frame", "controls", "boards", "overlays", "time", "narrow")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "[\w./]*/(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)


@cache
def styles() -> str:
    return "\n".join((_HERE / f"styles/{name}.css").read_text(encoding="utf-8") for name in _STYLES)


@cache
def script(entry: str) -> str:
    """Join a module and all that it imports. Its exports are in the constant `$<entry>`.

    Each module keeps its own scope. They may use only named imports and exported declarations,
    and no two may have the same name.
    """
    paths = {path.stem: path for path in _HERE.rglob("*.js")}
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = paths[name].read_text(encoding="utf-8")
        for _, imported in _IMPORT.findall(source):
            if imported not in modules:
                add(imported)
        exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = $\2;", source))
        modules[name] = f"const ${name} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"

    add(entry)
    return "".join(modules.values())
