"""How kernels are compiled and cached. backends.py has them all compiled at once, in a thread.

numba notices a change only in the file that defines a kernel, and not in what that file imports.
So each kernel's cache is named after a digest of all the source that goes into any of them.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any  # one element of a structured array, whose fields a kernel reads as attributes
Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they do without reference counts (_nrt), which would cost two
# atomic operations for each array passed to a helper.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# Kernels are made from this folder, and from constants in the one above it.
_FOLDER = Path(__file__).parent
_SOURCES = sorted([*_FOLDER.glob("*.py"), *_FOLDER.parent.glob("*.py")])


def _digest() -> str:
    digest = hashlib.sha256(numba.__version__.encode())
    for file in _SOURCES:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


_DIGEST = _digest()
_kernel_names: list[str] = []


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, at its first call. It releases the GIL."""
    function.__qualname__ += f"_{_DIGEST}"  # numba names the cache's files after this.
    _kernel_names.append(function.__qualname__)
    compiled = None

    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            compiled = _compile(function, tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    return cast(Function, call)


def _compile(function: Any, signature: Any) -> Any:
    """Load or compile a kernel. A cache that can't be read is replaced, and need not be written."""
    with suppress(RuntimeError, OSError):  # No cache folder is writable.
        cached = numba.njit(function, cache=True, nogil=True, **_OPTIONS)
        for _ in range(2):
            with suppress(Exception):  # A damaged file can make numba raise anything.
                cached.compile(signature)
            if cached.overloads:
                return cached
            cached.recompile()  # This empties the cache's index, for the second attempt.
    return numba.njit(function, nogil=True, **_OPTIONS)


def inlined(function: Function) -> Function:
    """Compile a step of a kernel into its callers."""
    compiled = numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


def cache_folder() -> str | None:
    """Return where kernels are cached, if anywhere is writable."""
    try:
        folder: str = numba.njit(cache_folder, cache=True).stats.cache_path
    except RuntimeError:
        return None
    return folder


def is_cached() -> bool:
    """Return whether the cache has machine code for all the kernels that have been imported."""
    folder = cache_folder()
    if folder is None:
        return False
    files = " ".join(file.name for file in Path(folder).glob("*.nbc"))
    return all(name in files for name in _kernel_names)
