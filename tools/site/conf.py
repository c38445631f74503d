"""Sphinx's settings for the site. `tools/site/build.py` gathers the sources."""

import html
import re

from docutils import nodes
from latex2mathml.converter import convert

import memgame

project, release, copyright = "memgame", memgame.__version__, "2026, the memgame authors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme, html_title = "furo", "memgame"
html_static_path, html_css_files = ["_static"], ["site.css"]
html_copy_source = html_show_sphinx = False

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
myst_dmath_double_inline = True
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
autodoc_member_order, autodoc_typehints, autodoc_preserve_defaults = "bysource", "none", True
napoleon_use_ivar = True

# Mathematics becomes MathML, which browsers draw themselves: no script to fetch, so it works offline.
html_math_renderer = "mathml"


def inline_math(writer, node):
    writer.body.append(convert(node.astext()))
    raise nodes.SkipNode


def block_math(writer, node):
    writer.body.append(f'<div class="formula">{convert(node.astext(), display="block")}</div>')
    raise nodes.SkipNode


def code_spans(app, what, name, item, options, lines):
    """Docstrings mark code as Markdown does."""
    lines[:] = [line if ">>>" in line else re.sub(r"(?<!`)`([^`]+)`(?!`)(\w?)", _literal, line) for line in lines]


def _literal(found):
    return f"``{html.unescape(found[1])}``" + (f"\\ {found[2]}" if found[2] else "")


def setup(app):
    app.add_html_math_renderer("mathml", (inline_math, None), (block_math, None))
    app.connect("autodoc-process-docstring", code_spans, priority=400)
