"""Run every combination of some parameters, each into its own folder, and join their tables."""

import hashlib
import io
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from memgame._latex import latex_table
from memgame._text import spreadsheet_text
from memgame.pipeline import folders, manifest
from memgame.pipeline.build import Report, publish_executions, workspace
from memgame.pipeline.execute import Execution, run_together
from memgame.pipeline.jobs import Job
from memgame.pipeline.manifest import Record
from memgame.pipeline.publishing import check_destination, check_unedited, publish

_RECORD = "--grid"  # The name of the joined tables' record, which no notebook's can be.


class Combination(NamedTuple):
    """The value of each of the grid's parameters, the jobs that have them, and the folder for their outputs."""

    values: dict[str, Any]
    jobs: Sequence[Job]
    folder: Path


def lay_out(plans: Sequence[Sequence[Job]], names: Sequence[str], folder: Path) -> list[Combination]:
    """A combination for each plan, in a folder that is named after its values."""
    all_values = [_values_in(jobs, names) for jobs in plans]
    if repeated := [values for values in all_values if all_values.count(values) > 1]:
        raise ValueError(f"--grid has the combination {_described(repeated[0])} twice")
    parts = [folders.name_parts(values) for values in all_values]
    uses = Counter("_".join(each).casefold() for each in parts)
    return [
        Combination(values, jobs, folders.folder_in(folder, name, values, jobs, uses["_".join(name).casefold()] > 1))
        for values, jobs, name in zip(all_values, plans, parts, strict=True)
    ]


def _values_in(jobs: Sequence[Job], names: Sequence[str]) -> dict[str, Any]:
    parameters = {name: value for job in jobs for name, value in job.parameters.items()}
    return {name: parameters[name] for name in names}


def _described(values: dict[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in values.items())


def build_grid(combinations: Sequence[Combination], folder: Path, workers: int, force: bool, report: Report) -> Record:
    """Run the jobs whose outputs are missing or out of date, publishing each as it ends. Returns the grid's record."""
    check_destination([], folder, force)
    earlier = manifest.read_records(folder)
    if not force:
        if others := earlier.keys() - {_RECORD}:
            raise ValueError(f"{folder.resolve()} holds the output of {min(others)}; give the grid a folder of its own")
        check_unedited(earlier.get(_RECORD, {}), folder)
    with workspace(folder) as scratch:
        missing: dict[Execution, tuple[Record, Path]] = {}
        for each in combinations:
            records = manifest.read_records(each.folder)
            for job in each.jobs:
                causes = manifest.causes_of(job)
                if not _is_done(records.get(job.name), causes, job, each.folder):
                    check_destination([job], each.folder, force)
                    execution = Execution(job, scratch / str(len(missing)), combination=each.folder.name)
                    missing[execution] = causes, each.folder

        def keep(execution: Execution) -> None:
            causes, destination = missing[execution]
            publish_executions({execution: causes}, destination, force, report)

        runs = sum(len(each.jobs) for each in combinations)
        if len(missing) < runs:
            report(f"Done already: {runs - len(missing)} of the grid's {runs} notebook runs.")
        run_together(list(missing), workers, report, on_finish=keep)
    present = {path.parents[1] for path in folder.glob(f"*/{manifest.MANIFEST}")}
    if strays := sorted(path.name for path in present - {each.folder for each in combinations}):
        report(f"Not in this grid, and so not in its joined tables: {', '.join(strays)}.")
    return _publish_joined(combinations, folder, force, report)


def _is_done(record: Record | None, causes: Record, job: Job, folder: Path) -> bool:
    if record is None or any(record.get(name) != cause for name, cause in causes.items()):
        return False
    is_whole = all(manifest.digest_of(folder / path) == digest for path, digest in record["files"].items())
    return is_whole and set(job.appearance.formats) <= set(record["formats"])


def _publish_joined(combinations: Sequence[Combination], folder: Path, force: bool, report: Report) -> Record:
    texts = _joined_tables(combinations, report)
    jobs = combinations[0].jobs
    if "tex" in jobs[0].appearance.formats:
        texts |= {path.removesuffix("csv") + "tex": _as_latex(text) for path, text in texts.items()}
    record = {
        "notebook": jobs[-1].file_name,
        "parameters": folders.chosen_values(jobs, but=list(combinations[0].values)),
        "default_parameters": False,
        "combinations": {each.folder.name: each.values for each in combinations},
        "files": {path: hashlib.sha256(text.encode()).hexdigest() for path, text in texts.items()},
    }
    publish({_RECORD: record}, texts, folder, force, report)
    return record


def _as_latex(csv: str) -> str:
    return latex_table(pd.read_csv(io.StringIO(csv), keep_default_na=False, na_values=[""]))


def _joined_tables(combinations: Sequence[Combination], report: Report) -> dict[str, str]:
    """For each table that the runs saved, one that has all their rows. Cells are kept as the text that they are."""
    parts: dict[str, list[tuple[Combination, pd.DataFrame]]] = defaultdict(list)
    for each in combinations:
        records = manifest.read_records(each.folder)
        for path in [path for job in each.jobs for path in records[job.name]["files"] if path.endswith(".csv")]:
            try:
                table = pd.read_csv(each.folder / path, dtype=str, keep_default_na=False)
            except ValueError as error:
                report(f"{each.folder / path} is left out of the joined table: {error}")
            else:
                parts[_joined_path(path, each.values)].append((each, table))
    return {path: _stacked(tables).to_csv(index=False, lineterminator="\n") for path, tables in parts.items()}


def _joined_path(path: str, values: dict[str, Any]) -> str:
    """In a grid of `vary`, lengths_m1.csv and lengths_m2.csv are one table, lengths.csv."""
    stem = path.removesuffix(".csv")
    for value in values.values():
        if isinstance(value, str):
            stem = stem.removesuffix(f"_{value.replace(',', '_')}")
    return f"{stem}.csv"


def _stacked(tables: Sequence[tuple[Combination, pd.DataFrame]]) -> pd.DataFrame:
    """The tables one under another, after a column for each of the grid's parameters."""
    rows = pd.concat([table for _, table in tables], ignore_index=True)
    for name in reversed(tables[0][0].values):
        cells = [_cell(each.values[name]) for each, table in tables for _ in range(len(table))]
        if name in rows and list(rows[name]) == cells:
            rows.pop(name)
        rows.insert(0, f"grid_{name}" if name in rows else name, cells)
    return rows


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        return str(value)
    return spreadsheet_text(value.removeprefix(f"{Path.cwd()}{os.sep}"))
