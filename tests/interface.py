"""Describe memgame's public interface: its names, the commands' flags and the notebooks' parameters.

usage: python tests/interface.py    (records what no release has yet in fixtures/interface/unreleased.json)
"""

import argparse
import ast
import dataclasses
import enum
import importlib
import inspect
import json
import re
from functools import cached_property
from pathlib import Path

import memgame
from memgame import cli
from memgame.pipeline.jobs import JOBS

RECORDS = Path(__file__).with_name("fixtures") / "interface"
UNRELEASED = RECORDS / "unreleased.json"


def public_modules():
    """The modules that declare `__all__`."""
    package = Path(memgame.__file__).parent
    for path in sorted(package.rglob("*.py")):
        if re.search(r"^__all__ =", path.read_text(encoding="utf-8"), re.MULTILINE):
            parts = path.relative_to(package.parent).with_suffix("").parts
            yield importlib.import_module(".".join(parts).removesuffix(".__init__"))


def public_objects():
    return {
        f"{module.__name__}.{name}": getattr(module, name) for module in public_modules() for name in module.__all__
    }


def is_ours(value):
    return (getattr(value, "__module__", None) or "").partition(".")[0] == "memgame"


def _set_on_self(cls):
    stored = (node for node in ast.walk(ast.parse(inspect.getsource(cls))) if isinstance(node, ast.Attribute))
    return [node.attr for node in stored if isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"]


def members_of(cls):
    """The public attributes that a class defines, or inherits from another of ours."""
    members = {}
    for ancestor in filter(is_ours, reversed(cls.__mro__)):
        members |= dict.fromkeys([*_set_on_self(ancestor), *inspect.get_annotations(ancestor)]) | vars(ancestor)
    if dataclasses.is_dataclass(cls):
        members |= dict.fromkeys(field.name for field in dataclasses.fields(cls))
    return {name: member for name, member in members.items() if not name.startswith("_")}


def function_behind(member):
    """The function of a method or property; None for plain data."""
    if isinstance(member, property):
        return member.fget
    if isinstance(member, cached_property):
        return member.func
    function = inspect.unwrap(getattr(member, "__func__", member))
    return function if inspect.isfunction(function) else None


def is_method(member):
    return function_behind(member) is not None and not isinstance(member, property | cached_property)


def constructor_of(cls):
    """The function that takes a class's arguments; None for an enumeration, a protocol or a plain exception."""
    if issubclass(cls, enum.Enum) or getattr(cls, "_is_protocol", False):
        return None
    constructor = cls.__new__ if issubclass(cls, tuple) else cls.__init__
    return constructor if inspect.isfunction(constructor) else None


def parameters_of(function):
    parameters = inspect.signature(function).parameters.values()
    return [parameter for parameter in parameters if parameter.name not in ("self", "cls", "_cls")]


def _signature(function):
    """Each parameter as it is written, with a star before the keyword-only ones."""
    written = []
    for parameter in parameters_of(function):
        if parameter.kind is parameter.KEYWORD_ONLY and not any(text.startswith("*") for text in written):
            written.append("*")
        written.append(
            re.sub(r"<[\w.]*?(\w+) object at \w+>", r"\1()", str(parameter.replace(annotation=parameter.empty)))
        )
    return written


def _names():
    for name, value in public_objects().items():
        if inspect.isclass(value):
            constructor = constructor_of(value)
            yield name, _signature(constructor) if constructor else "class"
            for base in value.__mro__[1:]:
                if issubclass(value, BaseException) and not is_ours(base):
                    yield f"{name} is a {base.__name__}", "base class"
                    break
            for attribute, member in members_of(value).items():
                yield f"{name}.{attribute}", _signature(function_behind(member)) if is_method(member) else "attribute"
        elif is_method(value):
            yield name, _signature(value)
        else:
            yield name, "module" if inspect.ismodule(value) else "value"


def _flags(parser, command):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield from _flags(subparser, f"{command} {name}")
            continue
        for flag in action.option_strings or [action.metavar]:
            kind = getattr(action.type, "__name__", "str")
            yield f"{command} {flag}", f"nargs={action.nargs} type={kind} default={action.default!r}"
            for choice in action.choices or ():
                yield f"{command} {flag} {choice}", "choice"


def _notebook_parameters():
    for job in JOBS:
        yield f"memgame figures --only {job.name}", job.notebook
        yield f"memgame figures --only {job.group}", "group"
        values = {}
        exec(
            "".join(next(c for c in job.file.cells if "parameters" in c["metadata"].get("tags", []))["source"]),
            {},
            values,
        )
        for name, value in values.items():
            yield f"{job.notebook}.ipynb -p {name}", repr(value)


def describe():
    """A line for each promise. A function or class has its parameters, and anything else a word or a default."""
    return dict([*_names(), *_flags(cli._parser(), "memgame"), *_notebook_parameters()])


def recorded(path):
    return json.loads(path.read_text(encoding="utf-8"))


def record(path, promises):
    lines = [f" {json.dumps(name)}: {json.dumps(value)}" for name, value in sorted(promises.items())]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    releases = [recorded(path) for path in RECORDS.glob("*.json") if path != UNRELEASED]
    record(UNRELEASED, {n: v for n, v in describe().items() if all(release.get(n) != v for release in releases)})
