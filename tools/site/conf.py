"""Sphinx's settings for the site. `tools/site/build.py` gathers the sources."""

import html
import re
import unicodedata

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.search.en import SearchEnglish

import memgame

project = "memgame"
release = memgame.__version__
copyright = "2026, the memgame authors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_title = "memgame"
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_js_files = ["site.js"]
html_copy_source = False
html_show_sphinx = False

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
myst_dmath_double_inline = True
nb_execution_mode = "off"
nb_render_markdown_format = "myst"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
napoleon_use_ivar = True

# Mathematics becomes MathML, which browsers draw themselves: no script to fetch, so it works offline.
html_math_renderer = "mathml"

CODE_SPAN = re.compile(r"(?<!`)`(?P<code>[^`]+)`(?!`)(?P<next_letter>\w?)")


class SearchWithOrWithoutAccents(SearchEnglish):
    def split(self, text):
        words = super().split(text)
        return words + [without_accents(word) for word in words if not word.isascii()]


def without_accents(word):
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))


def inline_math(writer, node):
    writer.body.append(convert(node.astext()))
    raise nodes.SkipNode


def block_math(writer, node):
    writer.body.append(f'<div class="formula">{convert(node.astext(), display="block")}</div>')
    raise nodes.SkipNode


def code_spans(app, what, name, item, options, lines):
    """Docstrings mark code as Markdown does."""
    for number, line in enumerate(lines):
        if ">>>" not in line:
            lines[number] = CODE_SPAN.sub(_literal, line)


def _literal(span):
    literal = f"``{html.unescape(span['code'])}``"
    if span["next_letter"]:
        return f"{literal}\\ {span['next_letter']}"  # reStructuredText needs an escaped space before a letter.
    return literal


def setup(app):
    app.add_search_language(SearchWithOrWithoutAccents)
    app.add_html_math_renderer("mathml", (inline_math, None), (block_math, None))
    app.connect("autodoc-process-docstring", code_spans, priority=400)
