"""Build the static site: the notebooks, the gallery, the manual and the API reference. Warnings are errors.

usage: python tools/site/build.py [FOLDER]    (default: site)
"""

import importlib
import inspect
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from memgame.pipeline.jobs import JOBS

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
DOWNLOADS = ["CITATION.cff", "memgame/paper/chain.py", "memgame/matchgame/pack/*.csv", "memgame/matchgame/pack/*.txt"]
SOLUTION_MARK = re.compile(r"^[ \t]*### (BEGIN|END) SOLUTION\n?", re.MULTILINE)


def fold_solutions(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if not cell.metadata.get("nbgrader", {}).get("solution"):
            continue
        if cell.cell_type == "markdown":
            cell.source = f'<details class="solution"><summary>Show a solution</summary>\n\n{cell.source}\n\n</details>'
        else:
            cell.source = SOLUTION_MARK.sub("", cell.source)
            cell.metadata.tags = ["hide-cell"]
            cell.metadata.mystnb = {"code_prompt_show": "Show a solution", "code_prompt_hide": "Hide the solution"}
    notebook.metadata.language_info.pygments_lexer = "python"
    nbformat.write(notebook, path)


def public_modules():
    """The modules that declare `__all__`, each package before what is in it."""
    names = []
    for path in (ROOT / "memgame").rglob("*.py"):
        if re.search(r"^__all__ =", path.read_text(encoding="utf-8"), re.MULTILINE):
            names.append(".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"))
    return [importlib.import_module(name) for name in sorted(names)]


def api_page(module, earlier_modules):
    """Each name is asked for by itself, so that those which a module loads on first use are found too."""
    title = f"{module.__name__}\n{'=' * len(module.__name__)}"
    entries = [title, f".. automodule:: {module.__name__}"]
    for name in module.__all__:
        value = getattr(module, name)
        repeated = any(name in other.__all__ and getattr(other, name) is value for other in earlier_modules)
        options = "\n   :no-index:" if repeated else ""
        if inspect.isclass(value):
            kind = "autoexception" if issubclass(value, BaseException) else "autoclass"
            entries.append(f".. {kind}:: {name}{options}\n   :members:\n   :inherited-members: {foreign_bases(value)}")
        elif inspect.isroutine(value):
            entries.append(f".. autofunction:: {name}{options}")
        elif not inspect.ismodule(value):
            entries.append(f".. py:data:: {name}\n\n   {described(value)}")
    return "\n\n".join(entries) + "\n"


def foreign_bases(cls):
    """The ancestors whose members are other libraries' to document."""
    return ", ".join(base.__name__ for base in cls.__mro__ if not base.__module__.startswith("memgame"))


def described(constant):
    if isinstance(constant, dict):
        return "A dictionary with the keys " + ", ".join(f"``{key!r}``" for key in constant) + "."
    return f"``{constant!r}``"


def contents(caption, pages):
    return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n" + "\n".join(pages) + "\n```\n"


def gather(source):
    for folder in ("notebooks", "docs", "figures", "data"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns(".*"))
    for pattern in DOWNLOADS:
        for path in ROOT.glob(pattern):
            copy = source / path.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    notebooks = sorted({f"notebooks/{job.notebook}" for job in JOBS})
    for name in notebooks:
        fold_solutions(source / f"{name}.ipynb")
    for folder in ("api", "_static"):
        (source / folder).mkdir()
    modules = public_modules()
    for place, module in enumerate(modules):
        page = api_page(module, earlier_modules=modules[:place])
        (source / "api" / f"{module.__name__}.rst").write_text(page, encoding="utf-8")
    shutil.copy(HERE / "conf.py", source)
    shutil.copy(HERE / "site.css", source / "_static")
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    manual = re.findall(r"\]\((docs/[\w-]+)\.md\)", readme[readme.index("| Page |") :])
    parts = {
        "Notebooks": [*(name for name in notebooks if "course" not in name), "figures/README"],
        "Course": [name for name in notebooks if "course" in name],
        "Manual": manual,
        "API reference": [f"api/{module.__name__}" for module in modules],
    }
    (source / "index.md").write_text(readme + "".join(contents(*part) for part in parts.items()), encoding="utf-8")


if __name__ == "__main__":
    target = Path(sys.argv[1] if len(sys.argv) > 1 else "site")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        built = Path(scratch, "html")
        gather(source)
        if status := build_main(["-q", "-W", "--keep-going", "-d", f"{scratch}/trees", str(source), str(built)]):
            sys.exit(status)
        shutil.copytree(built, target, dirs_exist_ok=True)
    print(f"Open {target / 'index.html'}")
