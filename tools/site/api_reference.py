"""A page of the site for each public module."""

import importlib
import inspect
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def write_pages(folder):
    """Returns the modules' names, which are those of their pages."""
    folder.mkdir()
    modules = public_modules()
    for place, module in enumerate(modules):
        page = api_page(module, earlier_modules=modules[:place])
        (folder / f"{module.__name__}.rst").write_text(page, encoding="utf-8")
    return [module.__name__ for module in modules]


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
