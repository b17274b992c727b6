"""The page as one document, with its style and scripts in it and a policy that allows no others."""

import base64
import html
import secrets
from pathlib import Path
from string import Template

from openlore_gov.interfaces.web.routes import encode

_PAGE = Path(__file__).with_name("page")


def build(start: dict[str, object], *, is_served: bool) -> tuple[str, str]:
    """The HTML and its content security policy. `start` is what the page knows at first."""
    nonce = secrets.token_urlsafe(18)
    policy = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
        "img-src data:; base-uri 'none'; form-action 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    )
    if is_served:
        policy += "; connect-src 'self'"
    # A module that is imported takes the nonce of its importer, so `data:` need not be allowed.
    modules = {}
    for name in sorted(file.relative_to(_PAGE).as_posix() for file in _PAGE.rglob("*.js")):
        script = (_PAGE / name).read_bytes() + f"//# sourceURL={name}".encode()
        modules[f"#page/{name}"] = (
            f"data:text/javascript;base64,{base64.b64encode(script).decode()}"
        )
    text = Template((_PAGE / "index.html").read_text("utf-8")).substitute(
        policy=html.escape(policy),
        nonce=nonce,
        style=(_PAGE / "style.css").read_text("utf-8"),
        modules=encode({"imports": modules}),
        start=encode(start),
    )
    return text, policy
