"""Each case is a commit on one base. They are written in one go and judged in one process."""

import json

import pytest

from openlore_gov.drift.architecture import noticing
from openlore_gov.drift.comparison import Comparison
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs.project import Project


def npm(dev=(), **dependencies):
    return json.dumps({"dependencies": dependencies, "devDependencies": dict.fromkeys(dev, "1")})


CART = "def total(items):\n    return sum(item.price * item.count for item in items)\n"
COMPOSE = "services:\n  web:\n    build: .\n"
CARTS = "CREATE TABLE carts (id int);\n"
LEDGER = "shop/db/ledger.py"
PARTS = {name: f"def {name}(row):\n    return row.{name}\n" for name in ("debit", "credit", "net")}
BASE = {
    "adr/0001-state.md": "# State\n\n## Decision\n\nKeep carts in Redux, rather than MobX.\n",
    "packages/kit/adr/0004-schemas.md": "# Schemas\n\n## Decision\n\nCheck all input.\n",
    LEDGER: "# ADR-0005\n" + "".join(PARTS.values()),
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["flask>=2"]\n',
    "shop/__init__.py": "",
    "shop/web/__init__.py": "",
    "shop/web/views.py": 'from shop.orders import cart\n\n@app.get("/orders")\ndef every(): ...\n',
    "shop/web/forms.py": "FIELDS = []\n",
    "shop/orders/__init__.py": "",
    "shop/orders/cart.py": f"from shop.db import rows\n\n{CART}",
    "shop/db/__init__.py": "",
    "shop/db/rows.py": 'URL = "postgresql://db/shop"\n',
    "shop/cli.py": 'commands.add_parser("serve")\n',
    "migrations/1.sql": "CREATE TABLE orders (id int);\n",
    "compose.yaml": COMPOSE,
    "packages/ui/package.json": npm(react="18", dev=["vite"]),
    "packages/ui/src/index.ts": "export const a = 1;\n",
    "packages/kit/package.json": npm(zod="3"),
    "packages/kit/src/index.ts": "export const b = 1;\n",
    "go/go.mod": "module x\nrequire github.com/a/b/v2 v2.0.0\n",
}
UI, FORMS = "packages/ui/package.json", "shop/web/forms.py"
DEPENDENCY = ["dependency:left"]
CASES = {
    "a dependency": ({UI: npm(react="18", left="1")}, DEPENDENCY),
    "a manifest with a BOM and CRLF": ({UI: f"\ufeff{npm(react='18', left='1')}\r\n"}, DEPENDENCY),
    "a dropped dependency": ({UI: npm()}, ["dropped-dependency:react"]),
    "a dev dependency that ships": ({UI: npm(react="18", vite="1")}, ["dependency:vite"]),
    "a version bump": ({UI: npm(react="19")}, []),
    "a major version in Go": ({"go/go.mod": "module x\nrequire github.com/a/b/v3 v3.0.0\n"}, []),
    "a dev dependency": ({UI: npm(react="18", dev=["jest"])}, []),
    "a dependency that another package has": ({UI: npm(react="18", zod="3")}, []),
    "a broken manifest": ({UI: "{"}, []),
    "a manifest in UTF-16": ({UI: "\0".join(npm(react="18"))}, []),
    "a file that becomes a manifest": (
        {"shop/cli.py": None, "requirements.txt": BASE["shop/cli.py"]},
        [],
    ),
    "compiled requirements": ({"requirements.txt": "left==1\n    # via flask\n"}, []),
    "requirements": ({"requirements.txt": "Left==1\n"}, DEPENDENCY),
    "Pipfile": ({"Pipfile": '[packages]\nleft = "*"\n[dev-packages]\nx = "*"\n'}, DEPENDENCY),
    "setup.py": ({"setup.py": 'setup(install_requires=["left[a]>=1"])\n'}, DEPENDENCY),
    "setup.cfg": ({"setup.cfg": "[options]\ninstall_requires =\n  left>=1\n"}, DEPENDENCY),
    "Cargo": ({"Cargo.toml": '[dependencies]\nleft = "1"\n'}, DEPENDENCY),
    "a gemspec": (
        {"a.gemspec": 's.add_dependency "left"\ns.add_development_dependency "rake"\n'},
        DEPENDENCY,
    ),
    "a Gradle catalog": (
        {"gradle/libs.versions.toml": '[libraries]\na = "org:left:1"\nb.module = "junit:junit"\n'},
        ["dependency:org:left"],
    ),
    "vcpkg": ({"vcpkg.json": '{"dependencies": ["left", {"name": "gtest"}]}'}, DEPENDENCY),
    "Conan": ({"conanfile.txt": "[requires]\nleft/[>=1]\n[tool_requires]\nninja/1\n"}, DEPENDENCY),
    "CMake": ({"CMakeLists.txt": "find_package(left)\nfind_package(GTest)\n"}, DEPENDENCY),
    "a package": ({"shop/billing/pay.py": "def pay(): ...\n"}, ["package:shop/billing"]),
    "a workspace": (
        {"packages/mail/package.json": "{}", "packages/mail/src/a.ts": "export {};\n"},
        ["package:packages/mail"],
    ),
    "a folder of three": ({f"shop/web/admin/{x}.py": x for x in "abc"}, ["package:shop/web/admin"]),
    "a module": ({"shop/web/extra.py": "from shop.orders import cart\n"}, []),
    "a renamed package": (
        {
            "shop/orders/__init__.py": None,
            "shop/orders/cart.py": None,
            "shop/sales/cart.py": BASE["shop/orders/cart.py"],
            "shop/web/views.py": BASE["shop/web/views.py"].replace("shop.orders", "shop.sales"),
        },
        [],
    ),
    "a service": (
        {"compose.yaml": f"{COMPOSE}\n  mailer:\n    build: mail\n\nvolumes:\n  data:\n"},
        ["service:mailer"],
    ),
    "a Dockerfile": ({"services/mail/Dockerfile": "FROM scratch\n"}, ["service:mail"]),
    "a command": (
        {"shop/cli.py": BASE["shop/cli.py"] + 'commands.add_parser("export")\n'},
        ["command:export"],
    ),
    "a renamed command": ({"shop/cli.py": 'commands.add_parser("run")\n'}, []),
    "an installed program": (
        {"pyproject.toml": BASE["pyproject.toml"] + '[project.scripts]\nshop = "a:b"\n'},
        ["command:shop"],
    ),
    "a new direction": ({FORMS: "from shop.db import rows\n"}, ["direction:shop/web -> shop/db"]),
    "a direction between workspaces": (
        {"packages/ui/src/b.ts": 'import { b } from "../../kit/src/index";\n'},
        ["direction:packages/ui -> packages/kit"],
    ),
    "a known direction": ({FORMS: "from shop.orders import cart\n"}, []),
    "a library with a package's name": ({FORMS: "from django.db import models\n"}, []),
    "a cycle": (
        {"shop/db/audit.py": "from ..web import forms\n"},
        ["cycle:shop/db -> shop/web -> shop/orders -> shop/db"],
    ),
    "a queue": ({FORMS: "from kafka import KafkaProducer\n"}, ["store:Kafka"]),
    "an image": ({"compose.yaml": f"{COMPOSE}  mongo:\n    image: mongo:7\n"}, ["store:MongoDB"]),
    "a known store": ({FORMS: "import psycopg\n"}, []),
    "a store in a comment": ({FORMS: "# Not redis://cache, and no\n# import kafka\n"}, []),
    "an outside service": (
        {FORMS: 'post("https://api.stripe.com/charges")\n'},
        ["outside-service:api.stripe.com"],
    ),
    "a link": ({FORMS: 'HELP = "https://docs.python.org/3/", "https://api.example.com"\n'}, []),
    "a table": ({"migrations/2.sql": "create table carts (id int);\n"}, ["table:carts"]),
    "a table in Alembic": ({"migrations/2.py": 'op.create_table(\n "carts")\n'}, ["table:carts"]),
    "a model of a known table": ({FORMS: '__tablename__ = "orders"\n'}, []),
    "a resource": ({FORMS: '@app.post("/api/v1/refunds/<id>")\ndef a(): ...\n'}, ["api:/refunds"]),
    "one more route": ({FORMS: '@app.post("/orders/<id>")\ndef a(): ...\n'}, []),
    "a contract": ({"proto/mail.proto": "service Mail {}\n"}, ["api:mail.proto"]),
    "a file that is split into a folder": (
        {LEDGER: None, **{f"shop/db/ledger/{x}.py": PARTS[x] for x in PARTS}},
        [],
    ),
    "new code in such a folder": (
        {f"shop/db/audit/{x}.py": PARTS[x] for x in PARTS},
        ["package:shop/db/audit"],
    ),
    "a dependency that an ADR chose": ({UI: npm(react="18", redux="1")}, []),
    "one that it rejected": ({UI: npm(react="18", mobx="1")}, ["dependency:mobx"]),
    "a table of an ADR that is cited": ({"migrations/2.sql": f"-- ADR-1\n{CARTS}"}, []),
    "a table that an ADR only mentions": ({"migrations/2.sql": CARTS}, ["table:carts"]),
    "a missing ADR": ({FORMS: "FIELDS = [1]  # ADR-0003\n"}, ["missing-adr:ADR-3"]),
    "a rule for a missing ADR": ({"adr/ADR-002.rules.ts": "a();\n"}, ["missing-adr:ADR-2"]),
    "an ADR that exists": ({FORMS: "FIELDS = [1]  # ADR 1\n"}, []),
    "another folder's ADR": ({FORMS: "FIELDS = [1]  # ADR-0004\n"}, []),
    "an ADR that was missing before": ({FORMS: "FIELDS = [1]  # ADR-0005\n"}, []),
    "a number that is no ADR's": ({FORMS: "FIELDS = [1]  # ADR-999, RFC-2\n"}, []),
    "a test that cites a missing ADR": ({"tests/test_a.py": "# ADR-0003\n"}, []),
    "tests, examples and docs": (
        {
            "tests/queue/test_a.py": "import kafka\n",
            "examples/app/package.json": npm(left="1"),
            "docs/requirements.txt": "sphinx\n",
            "packages/ui/a.rs": "#[cfg(test)]\nmod tests {\n    use redis::Client;\n}\n",
        },
        [],
    ),
}


def commit(branch, files, parent=""):
    text = f"commit refs/heads/{branch}\ncommitter T <t@example.com> 1 +0000\ndata 0\n{parent}"
    for path, content in files.items():
        if content is None:
            text += f"D {path}\n"
        else:
            text += f"M 644 inline {path}\ndata {len(content.encode())}\n{content}\n"
    return text


@pytest.fixture
def signs_of(repo):
    def signs_of(cases):
        commits = (commit(f"c{n}", x, "from refs/heads/base\n") for n, x in enumerate(cases))
        repo.sh("git fast-import --quiet", stdin=commit("base", BASE) + "".join(commits))
        with Workspace(str(repo.path)) as workspace:

            def project(branch):
                tip = workspace.objects.commit(branch)
                return Project(snapshots.of_commit(workspace.objects, tip), "", workspace.cache)

            changes = (Comparison.of(project("base"), project(f"c{n}")) for n in range(len(cases)))
            return [noticing.signs(each, each.edits) for each in changes]

    return signs_of


def test_what_alters_the_architecture_is_seen_and_nothing_else(signs_of):
    found = signs_of([files for files, _ in CASES.values()])
    seen = {name: [x.key for x in signs] for name, signs in zip(CASES, found, strict=True)}
    assert seen == {name: keys for name, (_, keys) in CASES.items()}


def test_signs_are_told_with_the_weightiest_first_and_point_at_their_line(signs_of):
    files = {FORMS: "FIELDS = []\nimport pymongo, os\n", UI: npm(a1=1, a2=1, a3=1, a4=1, react=1)}
    [signs] = signs_of([files])
    assert (signs[0].path, signs[0].line) == (FORMS, 2)
    words = "starts to use MongoDB; adds the dependencies a1, a2, a3 and 1 more"
    assert noticing.in_words(signs) == words


def test_a_scoped_name_is_searched_for_from_its_first_word(signs_of, monkeypatch):
    """A pattern that starts with `.*` takes git minutes on a minified file."""
    patterns, search = [], snapshots.Snapshot.matching_lines

    def recorded(snapshot, pattern, folders):
        patterns.append(pattern)
        return search(snapshot, pattern, folders)

    monkeypatch.setattr(snapshots.Snapshot, "matching_lines", recorded)
    [[sign]] = signs_of([{UI: npm(**{"react": "18", "@acme/left": "1"})}])
    assert (sign.key, patterns) == ("dependency:@acme/left", ["acme.*left"])
