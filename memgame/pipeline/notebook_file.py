"""Read a notebook, and the parameters that it assigns."""

import ast
import hashlib
import json
import re
from pathlib import Path
from typing import Any

PARAMETER_TAGS = {"parameters", "injected-parameters"}  # papermill leaves the second in a notebook that it has run.

Cell = dict[str, Any]


class NotebookFile:
    """A notebook as it was when it was read, so that what runs is what the manifest records."""

    def __init__(self, path: Path) -> None:
        self.path = path
        contents = path.read_bytes()
        self.digest = hashlib.sha256(contents).hexdigest()
        try:
            self.text = contents.decode("utf-8-sig")
            self.cells: list[Cell] = json.loads(self.text)["cells"]
            self.code = ["".join(cell["source"]) for cell in self.cells if cell["cell_type"] == "code"]
            tagged = ["".join(cell["source"]) for cell in self.cells if sets_parameters(cell)]
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{path} is not a Jupyter notebook, or is damaged") from None
        self.parameters = self._assigned_in("\n".join(tagged))

    def _assigned_in(self, source: str) -> dict[str, Any]:
        without_magics = re.sub(r"^[%!].*", "", source, flags=re.MULTILINE)
        try:
            statements = ast.parse(without_magics).body
        except SyntaxError as error:
            raise ValueError(f"{self.path}, line {error.lineno} of the parameters cell: {error.msg}") from None
        values: dict[str, Any] = {}
        for statement in statements:
            if isinstance(statement, ast.Assign):
                for target in statement.targets:
                    values |= _bindings(target, statement.value)
            elif isinstance(statement, ast.AnnAssign) and statement.value is not None:
                values |= _bindings(statement.target, statement.value)
        return values


def sets_parameters(cell: Cell) -> bool:
    return cell["cell_type"] == "code" and not PARAMETER_TAGS.isdisjoint(cell["metadata"].get("tags", []))


def _bindings(target: ast.expr, value: ast.expr) -> dict[str, Any]:
    if isinstance(target, ast.Name):
        return {target.id: _value_of(value)}
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        parts = map(_bindings, target.elts, value.elts)
        return {name: each for part in parts for name, each in part.items()}
    return {}


def _value_of(expression: ast.expr) -> Any:
    """A literal as JSON has it. Anything else is described, and not worked out."""
    try:
        return json.loads(json.dumps(ast.literal_eval(expression), allow_nan=False))
    except (ValueError, TypeError):
        return Expression(ast.unparse(expression))


class Expression(str):
    """The source of a default value, such as `10**6`."""
