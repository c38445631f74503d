"""Run plain Python on several cores, also when it was written in a notebook."""

import multiprocessing
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

SECONDS_TO_START = 0.4
_SECONDS_IDLE = 30  # So that the processes end even if their parent was killed.


def worth_starting(seconds: float, cores: int) -> int:
    """How many processes to start for work that would take so long here. It may be none."""
    count = min(cores, int(seconds / SECONDS_TO_START))
    may_have_children = not multiprocessing.current_process().daemon
    return count if count > 1 and may_have_children else 0


class Pool(Executor):
    """New processes, which are killed when its `with` block ends. Older ones would hold code from before an edit."""

    def __init__(self, count: int) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self._pool = ProcessPoolExecutor(count, timeout=_SECONDS_IDLE)

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        pickle.dumps(arguments)  # loky would hide the cause of a failure behind an error of its own.
        future = self._pool.submit(work, *arguments, **options)
        future.cancel = lambda: False  # loky fails to kill its processes if one of its futures has been cancelled.
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool.shutdown(wait, kill_workers=True)


def packed(value: object) -> bytes:
    """A pickle that also holds the code of the value's class, so that a worker needs no notebook and no file."""
    import cloudpickle

    names = {cls.__module__ for cls in type(value).__mro__} - cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names if name in sys.modules and _is_users_own(name)]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(value)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _is_users_own(module: str) -> bool:
    package = module.partition(".")[0]
    is_installed = "-packages" in (getattr(sys.modules[module], "__file__", None) or "")
    return package != "memgame" and package not in sys.stdlib_module_names and not is_installed
