"""Rebuild the figures and tables by running the notebooks.

By default it runs the paper's notebooks, and writes figures/ and data/ in the
current folder. With -p and no --out it writes to a new folder under runs/.
Nothing is replaced unless every notebook succeeds.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from memgame.cli.printing import note, print_json

if TYPE_CHECKING:
    from memgame.pipeline.jobs import Job

EXAMPLES = [
    "memgame figures",
    "memgame figures --only fig07 --out drafts",
    "memgame figures -p games 100000 -p pairs 18 -p lapse random",
    "memgame figures --only all --list",
]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--only", nargs="+", action="extend", metavar="NAME", help="a notebook, a figure (fig07), a group, or all")
    add("-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="set a notebook parameter")
    add("--out", type=Path, metavar="DIR", help="the folder that receives figures/ and data/")
    add("--workers", type=int, metavar="N", help="notebooks run at once (default: one to a core)")
    add("--force", action="store_true", help="let other parameters replace outputs made with the defaults")
    add("--list", action="store_true", help="show the notebooks and their parameters, and run nothing")
    add("--json", action="store_true", help="print the manifest of this run")


def run(options: argparse.Namespace) -> None:
    from memgame._engine.threads import worker_count
    from memgame.pipeline.jobs import plan

    names = ",".join(options.only or ["paper"]).split(",")
    planned = plan(names, options.p)
    if options.list:
        _list(planned, options.json)
        return
    workers = worker_count(options.workers)
    from memgame.pipeline.build import build, default_folder

    folder = options.out.expanduser() if options.out else default_folder(planned)
    made = build(planned, folder, workers, options.force, note)
    if options.json:
        print_json({"folder": str(folder), "jobs": made})
        return
    files = [path for record in made.values() for path in record["files"]]
    figures = sum(path.endswith(".png") for path in files)
    csv_files = sum(path.endswith(".csv") for path in files)
    print(f"Figures: {figures} in {folder / 'figures'}. Tables: {csv_files} in {folder / 'data'}.")


def _list(planned: list[Job], as_json: bool) -> None:
    if as_json:
        print_json([{"name": job.name, "group": job.group, "parameters": job.parameters} for job in planned])
        return
    for job in planned:
        parameters = " ".join(f"{name}={json.dumps(value)}" for name, value in job.parameters.items())
        print(f"{job.name:<22}{job.group:<10}{parameters}")
