"""Pages with their script and style inside, under a policy that lets no other script run."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

HERE = Path(__file__).parent
SCRIPTS = {"play": ("lobby.js", "table.js", "input.js", "play.js"), "replay": ("replay.js",)}


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(HERE / "templates")
    return jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)


def _static(*names: str) -> str:
    return "\n".join((HERE / "static" / name).read_text(encoding="utf-8") for name in names)


def render(page: str, connect: str = "'none'", **values: Any) -> str:
    script = _static("common.js", *SCRIPTS[page])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline';"
        f" img-src data:; connect-src {connect}; base-uri 'none'; form-action 'none'"
    )
    template = _templates().get_template(f"{page}.html")
    return template.render(script=script, style=_static("style.css"), policy=policy, **values)
