"""The templates, each with the escaping that its format needs."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from dichotomies.files import read_yaml, write_text
from dichotomies.report.outputs import STUDY_PAGE
from dichotomies.report.text import latex, markdown

_TEMPLATES = Environment(
    loader=PackageLoader("dichotomies.report"),
    autoescape=select_autoescape(["html.j2"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(
    md=markdown, tex=latex, format_name=lambda end: "LaTeX" if end == "tex" else end.upper()
)
_TEMPLATES.globals.update(study_page=STUDY_PAGE)


@cache
def stored_text(name: str) -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("templates") / f"{name}.yaml")


def render(template: str, path: Path, **values: object) -> None:
    write_text(path, _TEMPLATES.get_template(f"{template}.j2").render(values))
