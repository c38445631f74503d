"""Build the static site: the notebooks, the gallery, the manual and the API reference. Warnings are errors.

usage: python tools/site/build.py [FOLDER]    (default: site)
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from memgame.pipeline.jobs import JOBS

HERE, ROOT = Path(__file__).parent, Path(__file__).parents[2]
MODULES = ["", ".cards", ".optimal", ".people", ".board", ".matchgame", ".matchgame.vision", ".fortyone", ".tournaments"]
DOWNLOADS = ["CITATION.cff", "memgame/matchgame/pack/*.csv", "memgame/matchgame/pack/*.txt"]


def fold_solutions(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            if cell.cell_type == "markdown":
                cell.source = f'<details class="solution"><summary>Show a solution</summary>\n\n{cell.source}\n\n</details>'
            else:
                cell.source = re.sub(r"(?m)^\s*### (BEGIN|END) SOLUTION\n?", "", cell.source)
                cell.metadata.tags = ["hide-cell"]
                cell.metadata.mystnb = {"code_prompt_show": "Show a solution", "code_prompt_hide": "Hide the solution"}
    notebook.metadata.language_info.pygments_lexer = "python"
    nbformat.write(notebook, path)


def contents(caption, pages):
    return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n" + "\n".join(pages) + "\n```\n"


def gather(source):
    for folder in ("notebooks", "docs", "figures", "data"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns(".*"))
    for path in (path for pattern in DOWNLOADS for path in ROOT.glob(pattern)):
        (source / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, source / path.relative_to(ROOT))
    notebooks = sorted({f"notebooks/{job.notebook}" for job in JOBS})
    for name in notebooks:
        fold_solutions(source / f"{name}.ipynb")
    for folder in ("api", "_static"):
        (source / folder).mkdir()
    for name in (f"memgame{module}" for module in MODULES):
        members = "Tournament" if name.endswith("tournaments") else ""
        page = f"{name}\n{'=' * len(name)}\n\n.. automodule:: {name}\n   :members: {members}\n"
        (source / "api" / f"{name}.rst").write_text(page + "   :inherited-members: tuple, int, ValueError, RuntimeError, UserWarning, AnyWidget\n")
    shutil.copy(HERE / "conf.py", source)
    shutil.copy(HERE / "site.css", source / "_static")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    manual = re.findall(r"\]\((docs/[\w-]+)\.md\)", readme[readme.index("| Page |") :])
    parts = {
        "Notebooks": [*(name for name in notebooks if "course" not in name), "figures/README"],
        "Course": [name for name in notebooks if "course" in name],
        "Manual": manual,
        "API reference": [f"api/memgame{module}" for module in MODULES],
    }
    (source / "index.md").write_text(readme + "".join(contents(*part) for part in parts.items()), encoding="utf-8")


if __name__ == "__main__":
    target = Path(sys.argv[1] if len(sys.argv) > 1 else "site")
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        gather(source)
        if status := build_main(["-q", "-W", "--keep-going", "-d", f"{scratch}/trees", str(source), str(built)]):
            sys.exit(status)
        shutil.copytree(built, target, dirs_exist_ok=True)
    print(f"Open {target / 'index.html'}")
