"""Decide whether work is worth compiling, and compile it. Numba is imported only then."""

import functools
import hashlib
import inspect
import os
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any, ParamSpec, TypeVar

import numpy as np

from memgame._engine.arrays import COMPILED_FORMS, indexable, register_indexable

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Loading Numba and its cached code takes about this long, and compiling afresh several times longer.
PLAIN_SECONDS = 1.0
ROWS_AT_ONCE = 16_384  # Few enough for NumPy's intermediate arrays to stay in the processor's cache.

_seconds_asked: defaultdict[str, float] = defaultdict(float)
_registered: set[Callable[..., Any]] = set()
_lock = threading.Lock()


def is_worth_compiling(job: str, plain_seconds: float) -> bool:
    """Whether to compile for work that would take about `plain_seconds` without.

    The estimates for a job add up within a process, so a long loop of small calls counts as large work.
    """
    _seconds_asked[job] += plain_seconds
    return _seconds_asked[job] > PLAIN_SECONDS and _numba() is not None


@functools.cache
def _numba() -> Any:
    try:
        import numba
    except ImportError:
        return None
    return None if numba.config.DISABLE_JIT else numba  # type: ignore[attr-defined]


def compiled(kernel: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The kernel in machine code, with the package's functions that it calls. It releases the GIL while it runs."""
    with _lock:
        return _compiled(kernel)


def run_on_rows(kernel: Callable[..., None], rows: int, use_compiler: bool, *arguments: Any) -> None:
    """Call a kernel that begins `for row in rows`. Compiled, each `row` is a number; otherwise it is an array."""
    numbers = np.arange(rows)
    if use_compiler:
        compiled(kernel)(numbers, *arguments)
    else:
        kernel(np.split(numbers, range(ROWS_AT_ONCE, rows, ROWS_AT_ONCE)), *arguments)


@functools.cache
def _compiled(kernel: Callable[..., Any]) -> Callable[..., Any]:
    numba, helpers = _numba(), _helpers_of(kernel)
    for helper in helpers - _registered:
        _register(helper)
    folder = _cache_folder(kernel, helpers)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        machine_code = numba.njit(nogil=True, error_model="numpy", cache=folder is not None)(kernel)
    finally:
        numba.config.CACHE_DIR = users_folder

    def run(*arguments: Any) -> Any:
        try:
            return machine_code(*arguments)
        except MemoryError:
            raise
        except Exception:
            # A damaged cache raises whatever unpickling it does. Any other error comes again on the second try.
            for index in folder.rglob("*.nbi") if folder else ():
                index.unlink(missing_ok=True)
            return machine_code(*arguments)

    return run


def _register(helper: Callable[..., Any]) -> None:
    """Let kernels call a plain function. It is inlined, so that their loops can be vectorised."""
    from numba.extending import overload

    if helper is indexable:
        register_indexable()
    else:
        form = COMPILED_FORMS.get(helper, helper)
        options: Any = {"forceinline": True, "error_model": "numpy"}
        overload(helper, jit_options=options, strict=False)(lambda *_, **__: form)
    _registered.add(helper)


def _values_named_in(function: Callable[..., Any]) -> Iterator[Any]:
    """The globals and enclosed values that a function uses, and what it takes from the package's modules."""
    scope = inspect.getclosurevars(function)
    for _, value in sorted({**scope.globals, **scope.nonlocals}.items()):
        if not inspect.ismodule(value):
            yield value
        elif value.__name__.startswith("memgame"):
            yield from (vars(value)[name] for name in function.__code__.co_names if name in vars(value))


def _helpers_of(kernel: Callable[..., Any]) -> set[Callable[..., Any]]:
    """The functions that a kernel calls, directly or not."""
    helpers: set[Callable[..., Any]] = set()
    unread = [kernel]
    while unread:
        for value in _values_named_in(unread.pop()):
            if inspect.isfunction(value) and value not in helpers:
                helpers.add(value)
                unread.append(COMPILED_FORMS.get(value, value))
    return helpers


def _description(function: Callable[..., Any]) -> str:
    """All that decides a function's machine code, apart from the functions that it calls."""
    values = list(_values_named_in(function))
    fields = [value._fields for value in values if hasattr(value, "_fields")]
    constants = [repr(value) for value in values if isinstance(value, int | float | tuple | np.generic)]
    return repr((function.__qualname__, _instructions(function.__code__), function.__defaults__, constants, fields))


def _instructions(code: CodeType) -> tuple[Any, ...]:
    constants = [_instructions(value) if isinstance(value, CodeType) else value for value in code.co_consts]
    return code.co_code, code.co_names, code.co_freevars, constants


def _cache_folder(kernel: Callable[..., Any], helpers: set[Callable[..., Any]]) -> Path | None:
    """A writable folder named after the code and its constants, or None if there is no such place.

    Numba's own cache misses an edit to a function that a kernel in another file calls.
    """
    import platformdirs

    # The code in memory, and not its file, which may have been edited since it was imported.
    functions = {kernel, register_indexable, *(COMPILED_FORMS.get(helper, helper) for helper in helpers)}
    descriptions = sorted(_description(function) for function in functions)
    digest = hashlib.sha256("\n".join(descriptions).encode()).hexdigest()
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("memgame")
    folder = Path(root, f"{kernel.__name__.strip('_')}-{digest[:16]}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
