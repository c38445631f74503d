"""Execute notebooks through papermill, side by side, and say where one stopped."""

import contextlib
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat
import papermill
import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError

from memgame._engine.threads import side_by_side
from memgame._progress import progress_bar
from memgame.pipeline.jobs import Job

_START_ATTEMPTS = 3
# A user's own plot settings, or the number of threads that add up a sum, must not change the bytes.
_KERNEL_ENVIRONMENT = {
    "MEMGAME_PROGRESS": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}


class NotebookStopped(RuntimeError):
    """A notebook failed. The message names it and the cell."""


class Execution:
    """One notebook being run in a folder, in a kernel of this same Python."""

    def __init__(self, job: Job, folder: Path, parameters: Mapping[str, Any]) -> None:
        self.job, self.folder, self.parameters = job, folder, parameters
        self.cells, self.cell = len(job.cells), 0
        self.seconds: float | None = None
        self.notebook: Any = None
        self._first_line = ""
        self._kernel: psutil.Process | None = None
        self._stopped = threading.Event()

    @property
    def running(self) -> bool:
        return self._kernel is not None and self.seconds is None

    @property
    def place(self) -> str:
        fixed = "".join(f" with {name}={value}" for name, value in self.job.fixed.items())
        cell = f"cell {self.cell} of {self.cells} ({self._first_line})" if self.cell else "before its first cell"
        return f"{self.job.notebook}.ipynb{fixed}, {cell}"

    def run(self) -> None:
        started = time.perf_counter()
        self.folder.mkdir(parents=True, exist_ok=True)
        for attempt in range(1, _START_ATTEMPTS + 1):
            try:
                self.notebook = self._execute()
                break
            except papermill.PapermillExecutionError as error:
                raise NotebookStopped(f"{self.place} failed: {error.ename}: {error.evalue}") from error
            except (DeadKernelError, RuntimeError) as error:
                # Kernels that start together can race for a port.
                if self.cell or self._stopped.is_set() or attempt == _START_ATTEMPTS:
                    raise NotebookStopped(f"{self.place} failed: {error}") from error
        self.seconds = time.perf_counter() - started
        if failures := [out for cell in self.notebook.cells for out in cell.get("outputs", []) if "ename" in out]:
            raise NotebookStopped(f"{self.place} failed: {failures[0].ename}")  # papermill lets sys.exit() pass.

    def stop(self) -> None:
        self._stopped.set()
        if self._kernel is not None:
            with contextlib.suppress(psutil.NoSuchProcess):
                for process in [*self._kernel.children(recursive=True), self._kernel]:
                    process.kill()

    def _execute(self) -> Any:
        execution = self

        class Manager(AsyncKernelManager):
            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                # With no folders to search, "python3" is this interpreter, whatever kernels the user has registered.
                self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
                quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                await super().start_kernel(**options, **quiet, env=os.environ | _KERNEL_ENVIRONMENT)
                execution._kernel = psutil.Process(self.provisioner.pid)  # type: ignore[union-attr]
                if execution._stopped.is_set():
                    execution.stop()

        return papermill.execute_notebook(
            self.job.path,
            None,
            dict(self.parameters),
            kernel_name="python3",
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=120,
            kernel_manager_class=Manager,
            resources={"metadata": {"path": str(self.folder)}},
            on_cell_start=self._note_cell,
            shutdown_kernel="immediate",
        )

    def _note_cell(self, cell: Any, cell_index: int) -> None:
        if "injected-parameters" not in cell.metadata.get("tags", []):
            self.cell += 1
            self._first_line = cell.source.strip().partition("\n")[0][:60]


def run_together(executions: Sequence[Execution], workers: int, report: Callable[[str], None]) -> None:
    """Run them all, or stop them all at the first failure or interrupt."""
    for name in ("papermill", "traitlets"):
        logging.getLogger(name).setLevel(logging.CRITICAL)

    def show_progress() -> None:
        bar.update(sum(execution.cell for execution in executions) - bar.n)

    def stop_all() -> None:
        for execution in executions:
            execution.stop()

    bar = progress_bar(sum(execution.cells for execution in executions), "Notebooks", sys.stderr.isatty())
    with bar, side_by_side(Execution.run, executions, workers, stop_all, show_progress, linger=True) as finished:
        try:
            for count, (execution, _) in enumerate(finished, start=1):
                bar.clear()
                report(f"[{count}/{len(executions)}] {execution.job.name} ({execution.seconds:.0f} s)")
        except KeyboardInterrupt:
            places = "; ".join(execution.place for execution in executions if execution.running)
            raise KeyboardInterrupt(f"in {places}" if places else "before any notebook began") from None


def tidy_text(notebook: Any) -> str:
    """An executed notebook without its timings, paths and random names, so that a rerun gives the same text."""
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata = nbformat.from_dict({"kernelspec": kernel, "language_info": {"name": "python"}})
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if not cell.metadata.get("tags"):
            cell.metadata.pop("tags", None)
        elif "injected-parameters" in cell.metadata.tags:
            cell.id = "injected-parameters"
        if "outputs" in cell:
            cell.outputs = _joined_streams(cell.outputs)
            for output in cell.outputs:  # A saved widget has no kernel behind it, and would hide its still picture.
                output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    return nbformat.writes(notebook) + "\n"


def _joined_streams(outputs: list[Any]) -> list[Any]:
    """Printed text arrives in pieces that depend on timing."""
    joined: list[Any] = []
    for output in outputs:
        if joined and "name" in output and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined
