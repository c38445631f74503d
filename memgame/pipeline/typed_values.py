"""Parameters as a user types them: after -p, in a YAML file, or as a grid. They stay text until a notebook is known."""

import contextlib
import itertools
import json
import math
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from memgame import _checks
from memgame.pipeline.notebook_file import Expression
from memgame.pipeline.parameters import file_part

MAX_COMBINATIONS = 1000
_PLAIN_NUMBER = re.compile(r"[+-]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


class Quoted(str):
    """Text that was in quotation marks, and so is no number."""


def by_name(pairs: Iterable[Sequence[Any]], where: str = "") -> dict[str, Any]:
    values = {}
    for name, value in pairs:
        if name in values:
            raise ValueError(f"parameter {name} is given twice{where}")
        values[name] = value
    return values


def read_parameters(path: Path) -> dict[str, Any]:
    """A lone value stays as it was typed, because YAML would read 2024_01 as 202401, and 010 as 8."""
    if not path.is_file():
        raise ValueError(f"-f: there is no file {path}")
    try:
        loader = yaml.SafeLoader(path.read_bytes())
        top = loader.get_single_node()
        if top is None:
            return {}
        if not isinstance(top, yaml.MappingNode):
            raise ValueError(f"{path} must have a line to a parameter, with a colon and a space, such as 'games: 500'")
        return by_name([(str(key.value), _value_in(node, loader)) for key, node in top.value], f" in {path}")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"{path}, line {line}: {error.problem}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not YAML in UTF-8: {error}") from None


def _value_in(node: yaml.Node, loader: yaml.SafeLoader) -> Any:
    if isinstance(node, yaml.ScalarNode):
        if node.style:
            return Quoted(node.value)
        return None if node.tag.endswith(":null") else node.value
    return json.loads(json.dumps(loader.construct_object(node, deep=True), default=str))


def combinations(grid: Iterable[Sequence[str]]) -> list[dict[str, str]]:
    """Every way to give each name one of its values. Commas part the values, except inside square brackets."""
    axes = {}
    for name, text in by_name(grid).items():
        axes[name] = [value.strip() for value in re.split(r",(?![^\[]*\])", text)]
        if "" in axes[name]:
            raise ValueError(f"--grid {name}: a value is missing in {text!r}; write them as in 8,18")
    _checks.whole("the number of combinations", math.prod(map(len, axes.values())), 1, MAX_COMBINATIONS)
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def value_for(name: str, typed: Any, default: Any, notebook_folder: Path) -> Any:
    """What was typed, as a value for a user's own notebook. Its default shows what kind of value is meant."""
    if not isinstance(typed, str):
        return typed
    wants_text = isinstance(typed, Quoted) or (isinstance(default, str) and not isinstance(default, Expression))
    if typed == "None" and not isinstance(typed, Quoted):
        return None
    if not wants_text:
        if isinstance(default, list | dict) or typed.startswith("["):
            return _collection(name, typed)
        if typed in ("True", "False") or (
            isinstance(default, bool) and typed.lower() in ("true", "false", "yes", "no")
        ):
            return typed.lower() in ("true", "yes")
        if (number := _number(typed, default)) is not None:
            return number
    return _from_anywhere(name, str(typed), notebook_folder)


def _collection(name: str, typed: str) -> Any:
    try:
        return yaml.safe_load(typed if typed.startswith(("[", "{")) else f"[{typed.strip('()')}]")
    except yaml.YAMLError:
        raise ValueError(f"{name} must be a list, such as [4, 8], not {typed!r}") from None


def _number(typed: str, default: Any) -> int | float | None:
    """2024_01 and 007 count as numbers only where the default is one."""
    if default is None and not _PLAIN_NUMBER.fullmatch(typed):
        return None
    with contextlib.suppress(ValueError):
        return int(typed)
    with contextlib.suppress(ValueError):
        if math.isfinite(number := float(typed)):
            return int(number) if isinstance(default, int | Expression) and number.is_integer() else number
    return None


def _from_anywhere(name: str, typed: str, notebook_folder: Path) -> str:
    """The notebook runs in its own folder, so the path of a file here must be made absolute."""
    path = file_part(typed)
    is_path = os.path.isfile(path) or (os.path.isdir(path) and (name == "log" or Path(path).name != path))
    return os.path.abspath(typed) if is_path and notebook_folder != Path.cwd() else typed
