"""Sphinx's settings. The site needs no network, to build or to read."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

project = html_title = "Evenhand"
extensions = ["myst_parser", "sphinx.ext.autodoc", "generate"]
html_theme = "furo"
html_show_copyright = html_show_sphinx = html_copy_source = False
myst_heading_anchors = 4
default_role = "code"  # docstrings mark code as Markdown does
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
html_static_path, html_css_files = ["style"], ["manual.css"]
