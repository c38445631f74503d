"""Run plain Python on several cores, also when it was written in a notebook."""

import multiprocessing
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

SECONDS_TO_START = 0.4
_SECONDS_IDLE = 30  # So that the processes end even if their parent was killed.


def worth_starting(seconds: float, cores: int) -> int:
    """How many processes to start for work that would take so long here. It may be none."""
    count = min(cores, int(seconds / SECONDS_TO_START))
    may_have_children = not multiprocessing.current_process().daemon
    return count if count > 1 and may_have_children else 0


@contextmanager
def started(count: int) -> Iterator[Executor]:
    """New processes every time, since older ones would hold the user's code as it was before an edit."""
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(count, timeout=_SECONDS_IDLE)
    try:
        yield pool
    except BaseException:
        # loky's own `kill_workers` prints a traceback if any work is still waiting.
        for process in list(pool._processes.values()):
            process.terminate()
        raise
    finally:
        pool.shutdown()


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
