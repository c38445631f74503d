"""Write the study report."""

import platform
from importlib import metadata
from pathlib import Path

import jinja2

from memgame._files import checked_page_path, write_atomically
from memgame._text import counted, form_for_interval
from memgame._version import __version__
from memgame.people import LogSummary
from memgame.people.fitting.models import PARAMETERS
from memgame.report.prose import listed
from memgame.report.study import analysis, sections, wording

_LIBRARIES = {"NumPy": "numpy", "SciPy": "scipy", "pandas": "pandas"}


def checked_target(path: str, log: Path) -> Path:
    """Refuse, before any work is done, a place where the page could not be written or would do harm."""
    target = Path(path).expanduser()
    if log.is_file() and target.exists() and target.samefile(log):
        raise ValueError(f"report: {path!r} is the log itself; give another name, such as report.html")
    return checked_page_path("report", path, example="report.html")


def write_report(target: Path, study: analysis.Study, summary: LogSummary, log: Path, command: str) -> None:
    """`summary` is what was read from `log`, and `command` would make the same page again."""
    page = _template(log).render(
        source=log.resolve().name,
        summary=summary,
        study=study,
        options=study.options,
        parameters=PARAMETERS[study.options.model],
        command=command,
        versions=_versions(),
    )
    write_atomically(target, page.encode(errors="replace"))  # A file's name need not be valid Unicode.


def _versions() -> dict[str, str]:
    libraries = {name: metadata.version(package) for name, package in _LIBRARIES.items()}
    return {"memgame": __version__, "Python": platform.python_version(), **libraries}


def _template(log: Path) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("memgame.report.study"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"sections": sections, "FOLDS": analysis.FOLDS, "form_for_interval": form_for_interval}
    environment.filters |= {
        "counted": counted,
        "label": wording.label,
        "listed": listed,
        "number": wording.number,
        "p_value": wording.p_value,
        "sentence": wording.sentence,
    }
    return environment.get_template("page.html")
