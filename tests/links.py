"""Follow the links of notebooks and Markdown pages."""

import re

import nbformat


def markdown_of(page):
    """All that a page shows as Markdown: a notebook's Markdown cells and its Markdown outputs."""
    if page.suffix == ".md":
        return page.read_text(encoding="utf-8")
    parts = []
    for cell in nbformat.read(page, 4).cells:
        if cell.cell_type == "markdown":
            parts.append(cell.source)
        parts += [output.get("data", {}).get("text/markdown", "") for output in cell.get("outputs", [])]
    return "\n".join(parts)


def links_of(page):
    """The page's links to local files, and those that its code would show if it were run again."""
    links = re.findall(r"\]\((?!https?:|mailto:)([^)\s]+)\)", markdown_of(page))
    if page.suffix == ".ipynb":
        code = "\n".join(cell.source for cell in nbformat.read(page, 4).cells if cell.cell_type == "code")
        links += re.findall(r"\]\(([\w./-]+\.(?:md|ipynb|csv|png)(?:#[\w-]+)?)\)", code)
    return links


def anchors_of(page):
    """The anchors of the headings: Jupyter's in a notebook, and GitHub's in a Markdown file."""
    outside_code = re.sub(r"(?ms)^```.*?^```", "", markdown_of(page))
    headings = re.findall(r"(?m)^#+ (.+)$", outside_code)
    if page.suffix == ".md":
        headings = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
    return {heading.replace(" ", "-") for heading in headings}


def broken_links(pages, within):
    """The links that lead to no file inside the folder `within`, or to no heading of that file."""
    broken = []
    for page in pages:
        for link in links_of(page):
            path, _, anchor = link.partition("#")
            target = (page.parent / path if path else page).resolve()
            found = target.exists() and target.is_relative_to(within.resolve())
            if not found or (anchor and anchor not in anchors_of(target)):
                broken.append((page.name, link))
    return broken
