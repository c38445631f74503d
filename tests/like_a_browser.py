"""Run a notebook under a browser's limits: no threads, no processes, and only the packages that Pyodide has.

usage: python tests/like_a_browser.py NOTEBOOK    (prints, as JSON, the text that each code cell showed)
"""

import _thread
import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from types import ModuleType, SimpleNamespace

ABSENT = ["llvmlite", "nbformat", "numba", "papermill", "psutil", "seaborn"]


def impose_limits():
    import matplotlib.font_manager  # noqa: F401  Its first run starts a thread, except in a real browser.

    def no_thread(*_, **__):
        raise RuntimeError("can't start new thread")

    def no_process(*_, **__):
        raise OSError("emscripten does not support processes")

    sys.modules.update(dict.fromkeys(ABSENT))
    sys.modules["fcntl"] = ModuleType("fcntl")  # JupyterLite's kernel leaves it empty.
    sys.modules["ipykernel"] = SimpleNamespace(version_info=(7, 0))  # A browser has only a stand-in.
    threading.Thread.start = _thread.start_new_thread = no_thread
    subprocess.Popen._execute_child = os.fork = no_process


def text_of(data):
    """What a reader sees of one output, a figure aside."""
    if "image/png" in data:
        return ""
    return "".join(data.get("text/markdown", data.get("text/plain", "")))


def run(cells):
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.capture import capture_output
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.displayhook.write_output_prompt = lambda: None
    shell.displayhook.write_format_data = lambda data, _: shell.display_pub.publish(data)
    shell.enable_gui = lambda gui: None
    shell.enable_matplotlib("inline")
    for cell in cells:
        with capture_output() as captured:
            result = shell.run_cell("".join(cell["source"]))
        result.raise_error()
        shown = [text_of(output.data) for output in captured.outputs]
        yield {"stdout": captured.stdout, "stderr": captured.stderr, "shown": [text for text in shown if text]}


def code_cells(path):
    return [cell for cell in json.loads(Path(path).read_text(encoding="utf-8"))["cells"] if cell["cell_type"] == "code"]


if __name__ == "__main__":
    impose_limits()
    print(json.dumps(list(run(code_cells(sys.argv[1])))))
