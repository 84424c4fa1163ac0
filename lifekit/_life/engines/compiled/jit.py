"""How kernels are compiled and cached. backends.py has them all compiled at once, in a thread.

numba notices a change only in the file that defines a kernel, and not in what that file imports.
So each kernel's cache is named after a digest of all the source that goes into any of them. The
processor is in the digest too, so machines that share a folder never write to the same file.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from numba.core import event
from numba.core.codegen import get_host_cpu_features
from numpy.typing import NDArray

Array = NDArray[Any]
Record = Any  # one element of a structured array, whose fields a kernel reads as attributes
Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise ImportError("NUMBA_DISABLE_JIT is set")

# The processor that numba compiles for. NUMBA_CPU_NAME and NUMBA_CPU_FEATURES can name another.
_name, _features = numba.config.CPU_NAME, numba.config.CPU_FEATURES
CPU_NAME: str = binding.get_host_cpu_name() if _name is None else _name
CPU_FEATURES: str = get_host_cpu_features() if _features is None else _features

# Kernels allocate nothing, so they do without reference counts (_nrt), which would cost two
# atomic operations for each array passed to a helper, and 7% to 19% of the time. numba has no
# public way to turn them off.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_FOLDER = Path(__file__).parent


def _digest() -> str:
    digest = hashlib.sha256(f"{numba.__version__} {CPU_NAME} {CPU_FEATURES}".encode())
    # Kernels are made from this folder, and from constants in the one above it.
    for file in sorted([*_FOLDER.glob("*.py"), *_FOLDER.parent.glob("*.py")]):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _cache_folder() -> str | None:
    try:
        folder: str = numba.njit(_cache_folder, cache=True).stats.cache_path
    except RuntimeError:  # No folder is writable.
        return None
    return folder


_DIGEST = _digest()
_CACHE_FILES = f"*_{_DIGEST}-*.nb?"
CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, at its first call. It releases the GIL."""
    function.__qualname__ += f"_{_DIGEST}"  # numba names the cache's files after this.
    return cast(Function, numba.njit(function, cache=bool(CACHE_FOLDER), nogil=True, **_OPTIONS))


def inlined(function: Function) -> Function:
    """Compile a step of a kernel into its callers."""
    compiled = numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


@contextmanager
def first_calls(on_compiling: Callable[[], None]) -> Iterator[None]:
    """Surround the first call of every kernel. `on_compiling` is told of any that isn't cached."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            on_compiling()

        def on_end(self, _: object) -> None:
            pass

    if CACHE_FOLDER:
        _copy_installed_kernels(Path(CACHE_FOLDER))
    try:
        with event.install_listener("numba:compile", Listener()):
            yield
    except Exception:
        # A file may be damaged, and would fail in the same way in every later process.
        for file in Path(CACHE_FOLDER).glob(_CACHE_FILES) if CACHE_FOLDER else []:
            file.unlink(missing_ok=True)
        raise


def _copy_installed_kernels(cache: Path) -> None:
    """Take what an administrator has compiled. numba reads only a cache that it can write to."""
    for file in _FOLDER.glob(f"__pycache__/{_CACHE_FILES}"):
        if os.access(file, os.R_OK) and not (cache / file.name).exists():
            # Another process must never find half a file.
            partial = shutil.copyfile(file, cache / f"{file.name}.{os.getpid()}")
            partial.replace(cache / file.name)
