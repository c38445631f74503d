"""Rebuild the figures and tables by running the notebooks.

By default it runs the paper's notebooks, and writes figures/ and data/ in the
current folder. Anything else goes to a folder under runs/, or to --out.
Nothing is replaced unless every notebook succeeds.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memgame.cli.printing import note, print_json
from memgame.pipeline.appearance import Appearance, checked_formats, checked_style

if TYPE_CHECKING:
    from memgame.pipeline.jobs import Job

EXAMPLES = [
    "memgame figures",
    "memgame figures --only fig07 --out drafts",
    "memgame figures -p games 100000 -p pairs 18 -p lapse random",
    "memgame figures --only fig07 -p player mine.py --grid pairs 8,18 --format svg --style column",
    "memgame figures --only mine/experiment.ipynb -f parameters.yaml",
    "memgame figures --only all --list",
]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}
    pairs: dict[str, Any] = {"nargs": 2, "action": "append", "default": []}
    add("--only", **several, help="a notebook, a figure (fig07), a group, all, or the path of your own .ipynb")
    add("-p", **pairs, metavar=("NAME", "VALUE"), help="set a notebook parameter")
    add("-f", type=Path, action="append", default=[], metavar="FILE", help="read parameters from YAML; -p wins")
    add("--grid", **pairs, metavar=("NAME", "VALUES"), help="run each of these values, as in 8,18; may be repeated")
    add("--format", **several, help="png, pdf or svg for figures (default: png pdf), and tex for tables in LaTeX")
    add("--style", **several, help="screen (the default) or column (3.5 inches wide), and greyscale")
    add("--out", type=Path, metavar="DIR", help="the folder that receives figures/ and data/")
    add("--workers", type=int, metavar="N", help="notebooks run at once (default: one to a core)")
    add("--force", action="store_true", help="also replace outputs made with the defaults, and files of your own")
    add("--list", action="store_true", help="show the notebooks and their parameters, and run nothing")
    add("--json", action="store_true", help="print the manifest of this run")


def run(options: argparse.Namespace) -> None:
    from memgame._engine.threads import worker_count
    from memgame.pipeline import planning, typed_values

    given, out = _given_parameters(options)
    usual = Appearance()
    appearance = Appearance(
        checked_style(options.style or usual.style), checked_formats(options.format or usual.formats)
    )
    jobs = planning.select(options.only or ["paper"])
    plans = [planning.plan(jobs, given | values, appearance) for values in typed_values.combinations(options.grid)]
    if options.list:
        _list([job for planned in plans for job in planned], options.json)
        return
    workers = worker_count(options.workers)
    for path in planning.edited_copies(jobs):
        note(f"Your {path} differs from memgame's own, which is the one that runs. To run yours: --only {path}")
    from memgame.pipeline.folders import default_folder

    folder = out or default_folder(plans[0], grid=[name for name, _ in options.grid])
    if options.grid:
        _run_grid(plans, folder, workers, options)
    else:
        _run_once(plans[0], folder, workers, options)


def _given_parameters(options: argparse.Namespace) -> tuple[dict[str, Any], Path | None]:
    """The parameters of -f and -p, and the output folder, which as in papermill may be one of them."""
    from memgame.pipeline import typed_values
    from memgame.pipeline.parameters import checked_value

    typed_values.by_name([*options.p, *options.grid])
    given: dict[str, Any] = {}
    for path in options.f:
        given |= typed_values.read_parameters(path.expanduser())
    given |= dict(options.p)
    out = checked_value("out", given.pop("out", None))
    folder = options.out or out
    return given, Path(folder).expanduser() if folder else None


def _run_once(jobs: Sequence[Job], folder: Path, workers: int, options: argparse.Namespace) -> None:
    from memgame.pipeline.build import build

    made = build(jobs, folder, workers, options.force, note)
    if options.json:
        print_json({"folder": str(folder), "jobs": made})
        return
    figures = sum(len(record["captions"]) for record in made.values())
    tables = _count_tables(path for record in made.values() for path in record["files"])
    print(f"Figures: {figures} in {folder / 'figures'}. Tables: {tables} in {folder / 'data'}.")


def _run_grid(plans: Sequence[Sequence[Job]], folder: Path, workers: int, options: argparse.Namespace) -> None:
    from memgame.pipeline.grid import build_grid, lay_out

    combinations = lay_out(plans, [name for name, _ in options.grid], folder)
    record = build_grid(combinations, folder, workers, options.force, note)
    if options.json:
        print_json({"folder": str(folder), "grid": record})
        return
    for each in combinations:
        print(f"Figures and tables: {each.folder}")
    print(f"Joined tables: {_count_tables(record['files'])} in {folder / 'data'}.")


def _count_tables(paths: Iterable[str]) -> int:
    return sum(path.endswith(".csv") for path in paths)


def _list(jobs: Sequence[Job], as_json: bool) -> None:
    if as_json:
        print_json([{"name": job.name, "group": job.group, "parameters": job.parameters} for job in jobs])
        return
    name_width, group_width = max(len(job.name) for job in jobs), max(len(job.group) for job in jobs)
    for job in jobs:
        parameters = " ".join(f"{name}={json.dumps(value)}" for name, value in job.parameters.items())
        print(f"{job.name:<{name_width}}  {job.group:<{group_width}}  {parameters}".rstrip())
