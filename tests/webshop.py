"""A small web shop with something for every tool, and a way to ask them."""

import json

from openlore_gov.interfaces.mcp.tools import table
from openlore_gov.interfaces.mcp.tools.session import Session
from openlore_gov.interfaces.mcp.tools.tool import Caller
from tests.repo import LINKS, SPEC, spec

LOGIN = "shop/auth/login.py"
AUDIT = "shop/store/audit.py"
CART = "shop/cart/cart.py"

_COPIED = """
def {name}(rows):
    total = 0
    for row in rows:
        if row["quantity"] > 0 and row["price"] > 0:
            total += row["quantity"] * row["price"] - row.get("discount", 0)
    return round(total, 2)
"""

FILES = {
    "shop/__init__.py": "",
    "shop/web/app.py": """\
        from flask import Flask

        from shop.auth.login import sign_in
        from shop.cart.cart import Cart
        from shop.store.audit import record

        app = Flask(__name__)


        @app.before_request
        def trace():
            record("request")


        @app.post("/login")
        def login_view():
            return sign_in("customer", 0)


        @app.get("/checkout")
        def checkout_view():
            return Cart().checkout()
        """,
    LOGIN: '''\
        import logging
        import os

        from shop.store.audit import record

        SECONDS = 3600


        def sign_in(name, failures):
            """Let a customer in."""
            logging.info("signing in")
            # Too many failures.
            if lock_out(failures):
                return None
            return issue_cookie(name)


        def issue_cookie(token):
            record("cookie")
            return {"value": token, "age": SECONDS, "key": os.environ["COOKIE_KEY"]}


        def lock_out(failures):
            record("attempt")
            return failures >= 5


        def _forgotten():
            return 1
        ''',
    AUDIT: """\
        def record(event):
            durable = True
            label = "audit"
            return write_row(label, event, durable)


        def write_row(label, event, durable):
            return (label, event, durable)
        """,
    "shop/store/models.py": """\
        from sqlalchemy import Column, Integer
        from sqlalchemy.orm import declarative_base

        Base = declarative_base()


        class Order(Base):
            __tablename__ = "orders"
            id = Column(Integer, primary_key=True)
        """,
    CART: """\
from shop.store.audit import record


class Cart:
    def checkout(self):
        record("checkout")
        return self.total()

    def total(self):
        record("total")
        return cart_sum([])

"""
    + _COPIED.format(name="cart_sum"),
    "shop/cart/invoice.py": "def total():\n    return 0\n\n" + _COPIED.format(name="invoice_sum"),
    "ui/Badge.tsx": "export const Badge = ({ label }: { label: string }) => <b>{label}</b>;\n",
    "tests/test_login.py": """\
        from shop.auth.login import sign_in


        # openlore: {"domain": "auth", "requirement": "Lockout", "scenario": "Use"}
        def test_locked():
            assert sign_in("customer", 5) is None
        """,
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["flask>=3"]\n',
    SPEC: spec(
        Cookie="The cookie SHALL last an hour.",
        Lockout="An account SHALL lock after five failures.",
        Reset="A password SHALL be reset by mail.",
    ),
    LINKS: f"requirements:\n  Cookie: [{LOGIN}::issue_cookie]\n  Lockout: [{LOGIN}::lock_out]\n",
    "adr/0001-layers.md": """\
        ---
        status: accepted
        files: [shop/auth/**]
        forbid:
          - from: shop/store/**
            to: [shop/web/**]
        ---

        # Keep storage below the web

        ## Decision

        Storage knows nothing of HTTP.
        """,
    "stories/remember.md": "# Remember me\n",
}


class Agent:
    """A session in this process, with a clock that the test moves."""

    def __init__(self, folder, **options):
        self.caller = Caller("test-agent", "1")
        self.now = 0.0
        self.session = Session(str(folder), clock=lambda: self.now, **options)
        self.lease = ""

    def __call__(self, tool, **arguments):
        reply = self.session.call(table.of_preset()[tool], arguments, self.caller)
        assert not reply.is_error, reply.texts
        self.texts = reply.texts
        self.lease = "".join(each for each in reply.texts if each.startswith("EPISTEMIC"))
        (self.text,) = (each for each in reply.texts if each != self.lease)
        return json.loads(self.text) if self.text.startswith("{") else self.text


def names(items, key="name"):
    return [each[key] for each in items]
