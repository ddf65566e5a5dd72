"""Sphinx settings for every book. A book's own `book/conf.py` is read after them."""

from typing import Any

project = "A companion"
author = ""
html_show_copyright = False

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx_copybutton", "sphinx-mathjax-offline"]
nitpicky = True
default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"

myst_enable_extensions = ["amsmath", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
# fitting.js typesets a fold when it is opened.
mathjax3_config = {"options": {"skipHtmlTags": {"[+]": ["details"]}}}
nb_execution_mode = "off"
nb_merge_streams = True
nb_code_prompt_show = "Show the supporting code"
nb_code_prompt_hide = "Hide the supporting code"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "home_page_in_toc": True,
    "use_download_button": False,
    "use_fullscreen_button": False,
    "navbar_persistent": [],
}
html_static_path = ["_static"]
html_css_files = ["verify.css"]
html_js_files = [
    f"{name}.js" for name in ("breaking", "fitting", "tables", "cards", "numbers", "ancestry", "plots")
]
# An excerpt has to be fetched, which fails from file://.
html_show_search_summary = False
html_copy_source = False
html_use_index = False
html_domain_indices = False


def setup(app: Any) -> None:
    # Cards hold mathematics in raw HTML, where Sphinx does not look before it leaves MathJax out.
    app.set_html_assets_policy("always")
