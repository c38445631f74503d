"""Which notebooks there are, and which of them a command asks for, with what parameters."""

import ast
import difflib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from memgame.memory import CHANCES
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
        source = "".join("".join(c["source"]) for c in self.cells if "parameters" in c["metadata"].get("tags", []))
        lines = [line for line in ast.parse(source).body if isinstance(line, ast.Assign)]
        values = {ast.unparse(line.targets[0]): ast.literal_eval(line.value) for line in lines}
        return {name: value for name, value in values.items() if name != "out" and name not in self.fixed}

    @property
    def parameters(self) -> dict[str, Any]:
        return {**self.fixed, **self.defaults, **self.chosen}

    @property
    def aliases(self) -> set[str]:
        stem = self.notebook.rpartition("/")[2]
        return {self.name, self.group, "all", stem, stem.partition("_")[2], *(f"fig{n:02}" for n in self.figures)}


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
    *(
        Job("m1-m4" if vary == "all" else vary, "03_imperfect_memory", "paper", {"vary": vary}, (5 + n, 10 + n))
        for n, vary in enumerate((*CHANCES, "all"))
    ),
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
    *(Job(f"lesson{name[0]}", f"course/{name}", "course") for name in LESSONS),
    Job("index", "00_index", "index"),
)


def _refusal(kind: str, name: str, valid: Iterable[str], note: str = "") -> ValueError:
    names = list(dict.fromkeys(valid))
    guess = "".join(f" (did you mean {close}?)" for close in difflib.get_close_matches(name.lower(), names, 1))
    return ValueError(f"unknown {kind} {name!r}{guess}; the valid names{note} are: {', '.join(names) or 'none'}")


def select(names: Sequence[str]) -> list[Job]:
    """The jobs that go by these names: a job's, a group's, a notebook's or a figure's."""
    wanted = set()
    for name in names:
        key = name.lower().replace("\\", "/").rpartition("/")[2].removesuffix(".ipynb")
        key = re.sub(r"^fig(?:ure)?_?(\d+)(?:[_.].*)?$", lambda found: f"fig{int(found[1]):02}", key)
        if not any(key in job.aliases for job in JOBS):
            groups = ["all", *(job.group for job in JOBS)]
            raise _refusal("notebook", name, [*groups, *(job.name for job in JOBS), "fig01 to fig14"])
        wanted.add(key)
    return [job for job in JOBS if job.aliases & wanted]


def plan(names: Sequence[str], parameters: Iterable[tuple[str, Any]]) -> list[Job]:
    """The selected jobs, each given those of the parameters that its notebook has."""
    jobs = select(names)
    defaults = [job.defaults for job in jobs]
    valid = sorted({name for default in defaults for name in default})
    values: dict[str, Any] = {}
    for name, value in parameters:
        if name not in valid:
            raise _refusal("parameter", name, valid, " for these notebooks")
        if name in values:
            raise ValueError(f"parameter {name} is given twice")
        values[name] = checked_value(name, value)
    return [
        replace(job, chosen={name: value for name, value in values.items() if value != default.get(name, value)})
        for job, default in zip(jobs, defaults, strict=True)
    ]
