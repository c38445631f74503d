"""Which notebooks there are, and which of them a command asks for, with what parameters."""

import ast
import difflib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from memgame.pipeline.parameters import checked_value


def shipped_folder(name: str) -> Path:
    """The "notebooks" or "docs" of a checkout, or else the copy inside an installed package."""
    package = Path(__file__).parents[1]
    installed = package / f"_{name}"
    return installed if installed.is_dir() else package.parent / name


@dataclass(frozen=True)
class Job:
    """One run of one notebook.

    Attributes:
        fixed: the parameters that tell this run from the notebook's other runs.
        chosen: the parameters that the user set to something other than the notebook's default.
        figures: the paper's figures that it draws.
    """

    name: str
    notebook: str
    group: str
    fixed: Mapping[str, Any] = field(default_factory=dict)
    figures: tuple[int, ...] = ()
    chosen: Mapping[str, Any] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return shipped_folder("notebooks") / f"{self.notebook}.ipynb"

    @property
    def cells(self) -> list[dict[str, Any]]:
        return json.loads(self.path.read_text(encoding="utf-8"))["cells"]

    @property
    def defaults(self) -> dict[str, Any]:
        """The parameters that a user may set, as the notebook's parameters cell assigns them."""
        tagged = [cell for cell in self.cells if "parameters" in cell["metadata"].get("tags", [])]
        source = "".join(line for cell in tagged for line in cell["source"])
        assignments = [statement for statement in ast.parse(source).body if isinstance(statement, ast.Assign)]
        values = {ast.unparse(each.targets[0]): ast.literal_eval(each.value) for each in assignments}
        return {name: value for name, value in values.items() if name != "out" and name not in self.fixed}

    @property
    def parameters(self) -> dict[str, Any]:
        return {**self.fixed, **self.defaults, **self.chosen}

    @property
    def aliases(self) -> set[str]:
        stem = self.notebook.rpartition("/")[2]
        unnumbered = stem.partition("_")[2]
        figures = [f"fig{number:02}" for number in self.figures]
        return {self.name, self.group, "all", stem, unnumbered, *figures}


LESSONS = (
    "1_simulator",
    "2_standard_errors",
    "3_verification",
    "4_markov_chains",
    "5_variance_reduction",
    "6_rare_events",
    "7_experiments",
    "8_inference",
)
JOBS = (
    Job("game", "01_game", "paper", figures=(1, 2, 3)),
    Job("perfect_memory", "02_perfect_memory", "paper", figures=(4,)),
    Job("m1", "03_imperfect_memory", "paper", {"vary": "m1"}, figures=(5, 10)),
    Job("m2", "03_imperfect_memory", "paper", {"vary": "m2"}, figures=(6, 11)),
    Job("m3", "03_imperfect_memory", "paper", {"vary": "m3"}, figures=(7, 12)),
    Job("m4", "03_imperfect_memory", "paper", {"vary": "m4"}, figures=(8, 13)),
    Job("m1-m4", "03_imperfect_memory", "paper", {"vary": "all"}, figures=(9, 14)),
    Job("replication", "04_replication", "paper"),
    Job("velleman_warrington", "05_velleman_warrington", "theory"),
    Job("length_of_memory", "06_length_of_memory", "theory"),
    Job("regression", "07_regression", "theory"),
    Job("duel", "08_two_players", "two-player"),
    Job("table", "09_at_the_table", "two-player"),
    Job("variants", "10_variants", "two-player"),
    Job("play", "11_play", "people"),
    Job("estimate", "12_estimate_memory", "people"),
    Job("match_game", "13_match_game", "other-games"),
    Job("forty_one", "14_forty_one", "other-games"),
    *(Job(f"lesson{number}", f"course/{name}", "course") for number, name in enumerate(LESSONS, start=1)),
    Job("index", "00_index", "index"),
)


def _refusal(kind: str, name: str, valid: Iterable[str], note: str = "") -> ValueError:
    names = list(dict.fromkeys(valid))
    closest = difflib.get_close_matches(name.lower(), names, n=1)
    guess = f" (did you mean {closest[0]}?)" if closest else ""
    return ValueError(f"unknown {kind} {name!r}{guess}; the valid names{note} are: {', '.join(names) or 'none'}")


def _alias_in(name: str) -> str:
    """A name without its folder and ending, and a figure's name in the form `fig07`."""
    file_name = name.lower().replace("\\", "/").rpartition("/")[2]
    stem = file_name.removesuffix(".ipynb")
    if figure := re.fullmatch(r"fig(?:ure)?_?(?P<number>\d+)(?:[_.].*)?", stem):
        return f"fig{int(figure['number']):02}"
    return stem


def select(names: Sequence[str]) -> list[Job]:
    """The jobs that go by these names: a job's, a group's, a notebook's or a figure's."""
    wanted = set()
    for name in names:
        alias = _alias_in(name)
        if not any(alias in job.aliases for job in JOBS):
            groups = ["all", *(job.group for job in JOBS)]
            raise _refusal("notebook", name, [*groups, *(job.name for job in JOBS), "fig01 to fig14"])
        wanted.add(alias)
    return [job for job in JOBS if job.aliases & wanted]


def plan(names: Sequence[str], parameters: Iterable[tuple[str, Any]]) -> list[Job]:
    """The selected jobs, each given those of the parameters that its notebook has."""
    jobs = select(names)
    valid = sorted({name for job in jobs for name in job.defaults})
    values: dict[str, Any] = {}
    for name, value in parameters:
        if name not in valid:
            raise _refusal("parameter", name, valid, " for these notebooks")
        if name in values:
            raise ValueError(f"parameter {name} is given twice")
        values[name] = checked_value(name, value)
    return [_with_values(job, values) for job in jobs]


def _with_values(job: Job, values: Mapping[str, Any]) -> Job:
    defaults = job.defaults
    chosen = {name: value for name, value in values.items() if name in defaults and value != defaults[name]}
    return replace(job, chosen=chosen)
