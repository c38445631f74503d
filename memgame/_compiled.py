"""The one way this package compiles a function with Numba."""

import functools
import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs


@functools.cache
def _cache_folder() -> str | None:
    """A writable folder named after the compiled sources, or None if there is no such place.

    Numba's own cache misses an edit to a function that a kernel in another file calls.
    """
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    digest = hashlib.sha256(b"".join(text for text in sources if b"_compiled" in text)).hexdigest()
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("memgame"), digest[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return str(folder)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, keep the machine code on disk, and release the GIL while it runs."""
    folder = _cache_folder()
    config: Any = numba.config
    users_folder, config.CACHE_DIR = config.CACHE_DIR, folder
    try:
        return numba.njit(nogil=True, error_model="numpy", cache=folder is not None)(function)
    finally:
        config.CACHE_DIR = users_folder


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a helper into the kernels that call it, so that their loops can be vectorised."""
    return numba.njit(forceinline=True, error_model="numpy")(function)
