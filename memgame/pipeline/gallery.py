"""The page that shows a folder's figures, drawn from its manifest."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from memgame._text import markdown_text
from memgame.pipeline.appearance import FIGURE_FORMATS
from memgame.pipeline.manifest import MANIFEST, Record, Records

GALLERY = "figures/README.md"
GALLERY_MARK = "<!-- Written by `memgame figures`. -->"


def gallery_text(records: Records, notebooks: Mapping[str, str]) -> str:
    """The paper's figures in their order, then each other notebook's. `notebooks` has paths, by record."""
    notebook_of = {name: notebooks.get(job) for job, record in records.items() for name in record.get("captions", {})}
    makers = {name: record for record in records.values() for name in record.get("captions", {})}
    of_paper = sorted(name for name in makers if re.match(r"fig\d\d_", name))
    others = sorted(makers.keys() - of_paper, key=lambda name: (makers[name]["notebook"], name))
    sections = {"The paper's figures": of_paper} if of_paper else {}
    for name in others:
        sections.setdefault(f"From `{makers[name]['notebook']}`", []).append(name)

    opening = f"The parameters, seeds and versions behind these figures are in [the manifest](../{MANIFEST})."
    paragraphs = [GALLERY_MARK, "# Gallery", opening]
    for title, names in sections.items():
        paragraphs.append(f"## {title}")
        for name in names:
            paragraphs += _entry(name, makers[name], notebook_of[name])
    return "\n\n".join(paragraphs) + "\n"


def _entry(name: str, record: Record, notebook: str | None) -> list[str]:
    """The figure, if it has a format that a page can show, and its caption with links to its files and its notebook."""
    endings = [ending for ending in FIGURE_FORMATS if f"figures/{name}.{ending}" in record["files"]]
    shown = [ending for ending in endings if ending != "pdf"][:1]
    pictures = [f"![{markdown_text(name.replace('_', ' '))}]({quote(name)}.{ending})" for ending in shown]
    links = [f"[{ending.upper()}]({quote(name)}.{ending})" for ending in endings if ending not in shown]
    if f"data/{name}.csv" in record["files"]:
        links.append(f"[data](../data/{quote(name)}.csv)")
    if notebook:
        links.append(f"[notebook](../{quote(notebook)})")
    caption = record["captions"][name]
    return [*pictures, f"{caption} ({', '.join(links)})" if links else caption]
