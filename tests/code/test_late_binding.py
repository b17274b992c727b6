"""Edges through mixins, and through imports that are made at run time."""

import pytest

from tests.code.edges import assert_edges

CASES = {
    "python mixins": {
        "errors.py": "def handle(service): ...",
        "mixins.py": """
            from typing import Any, Protocol, cast
            from errors import handle as helper

            class Host(Protocol):
                on_error: Any
                def log(self): ...
            class Errors:
                on_error = helper
            class Retry:
                def plain(self):
                    self.on_error()  # => handle
                def by_cast(self):
                    host = cast(Host, self)
                    host.on_error()  # => handle
                    host.log()  # => Host.log, Service.log
                def by_annotation(self: Host):
                    self.log()  # => Service.log
                    self.only_in_a_test()
            class Unrelated:
                def run(self):
                    self.on_error()
            class Streams(Retry, Host): ...
        """,
        "service.py": """
            import mixins
            class Service(mixins.Errors, mixins.Streams):
                def log(self): ...
        """,
        "other.py": """
            class Retry: ...
            class Other(Retry):
                def log(self): ...
        """,
        "tests/test_retry.py": """
            from mixins import Retry
            class Fake(Retry):
                def only_in_a_test(self): ...
        """,
    },
    "python imports": {
        "shop/__init__.py": "",
        "shop/tax.py": "def rate(): ...",
        "shop/cart.py": """
            import importlib, sys
            from importlib import import_module
            def absolute():
                importlib.import_module("shop.tax").rate()  # => rate
            def relative():
                import_module(".tax", package=__package__).rate()  # => rate
            def in_package():
                getattr(import_module(".tax", "shop"), "rate")()  # => rate
            def loaded():
                sys.modules["shop.tax"].rate()  # => rate
            def computed(name):
                import_module(f"{name}").rate()
        """,
    },
    "javascript": {
        "chart.tsx": "export function Chart() {}\nexport default function Page() {}",
        "app.tsx": """
            const A = () => import("./chart").then((m) => m.Chart());  // => Chart
            const B = () => import("./chart").then(({ Chart }) => <Chart />);  // => renders:Chart
            const C = () => import("./chart").then((m) => m.Chart);  // => references:Chart
            const D = lazy(() => import("./chart"));  // => references:Page
            async function awaited() {
              (await import("./chart")).Chart();  // => Chart
            }
            class Base {
              run() { (this as any).step(); }  // => Derived.step
            }
            class Derived extends Base { step() {} }
        """,
    },
    "ruby": {
        "a.rb": """
            module Greets
              def greet
                title # => User.title
              end
            end
            class User
              include Greets
              def title; end
            end
        """,
    },
    "php": {
        "a.php": """<?php
            trait Greets {
                function greet() { $this->title(); }  // => User.title
            }
            class User { use Greets; function title() {} }
        """,
    },
}


@pytest.mark.parametrize("name", CASES)
def test_edges(name):
    assert_edges(CASES[name])
