"""Each case is a few files, and all that an inventory should list for them."""

from textwrap import dedent

import msgspec
import pytest

from openlore_gov.graph import inventory
from openlore_gov.graph.inventory import listing
from openlore_gov.graph.rows import role_of
from tests.code.edges import evaluator_of


class Entries:
    """The part of an index that listings read, without a repository."""

    def __init__(self, files):
        evaluator, self.found = evaluator_of(files), []
        for path, text in files.items():
            file = evaluator.program.file(path)
            own = (
                inventory.of_code(file, evaluator)
                if file
                else inventory.of_document(path, dedent(text))
            )
            self.found += [(path, each) for each in own]

    def entries(self, kind):
        return [
            {"file": path, "line": each.line, "role": role_of(path)}
            | msgspec.json.decode(msgspec.json.encode(each.fields))
            for path, each in self.found
            if each.kind == kind
        ]


ROUTES = {
    "flask": (
        {
            "views.py": """
                from flask import Blueprint
                bp = Blueprint("a", __name__, url_prefix="/own")
                @bp.route("/x", methods=["GET", "POST"])
                @login
                def show(cache): cache.get("/y")
                """,
            "app.py": """
                import flask, views
                app = flask.Flask(__name__)
                def wire(a): a.register_blueprint(views.bp, url_prefix="/v1")
                wire(app)
                """,
        },
        ["GET /v1/x views.py::show login", "POST /v1/x views.py::show login"],
    ),
    "fastapi": (
        {
            "app.py": """
                from fastapi import APIRouter, Depends, FastAPI
                V: str = "v1"
                app = FastAPI()
                users = APIRouter(prefix="/users", dependencies=[Depends(auth)])
                @users.get("/{id}")
                def read(): ...
                app.include_router(users, prefix=f"/api/{V}")
                """
        },
        ["GET /api/v1/users/{id} app.py::read auth"],
    ),
    "django": (
        {
            "urls.py": """
                from django.urls import include, path
                urlpatterns = [path("a/", include([path("b/", include("shop.urls"))]))]
                """,
            "shop/urls.py": """
                from django.urls import re_path
                def cart(request): ...
                urlpatterns = [re_path(r"^cart/$", cart)]
                """,
        },
        ["ANY /a/b/cart/ shop/urls.py::cart"],
    ),
    "express": (
        {
            "app.js": """
                const app = require("express")();
                app.use(cors());
                app.use("/api", auth, require("./users"));
                app.use(errors);
                app.get("env"); cache.get("/x", load);
                """,
            "users.js": """
                const router = require("express").Router();
                function show() {}
                router.route("/:id").get(show).put(admin, wrap(show));
                function other(client) { client.post("/y", show) }
                module.exports = router;
                """,
        },
        ["GET /api/:id users.js::show cors auth", "PUT /api/:id users.js::show cors auth admin"],
    ),
    "nestjs": (
        {
            "src/cats.ts": """
                import { Controller, Get, UseGuards } from "@nestjs/common";
                @Controller("cats")
                export class Cats { @UseGuards(Auth) @Get(":id") one() {} }
                """
        },
        ["GET /cats/:id src/cats.ts::Cats.one Auth"],
    ),
    "nestjs under custom decorators": (
        {
            "src/api.ts": """
                import { applyDecorators, Controller } from "@nestjs/common";
                export function Api(name: string) {
                    return applyDecorators(Controller(`api/${name}`));
                }
                export const Plain = (path: string) => Controller(path);
                export function Versioned(name: string) {
                    return applyDecorators(Controller({ path: name, version: "1" }));
                }
                """,
            "src/pets.ts": """
                import { Controller as Routes, Get } from "@nestjs/common";
                import { Crud } from "some-library";
                import { Api, Plain, Versioned } from "./api";
                @Api("cats") export class Cats { @Get(":id") one() {} }
                @Plain("dogs") export class Dogs { @Get() all() {} }
                @Routes("eels") export class Eels { @Get() all() {} }
                @Versioned("hens") export class Hens { @Get() all() {} }
                @Crud("owls") export class Owls { @Get("old") all() {} }
                """,
        },
        [
            "GET /api/cats/:id src/pets.ts::Cats.one",
            "GET /dogs src/pets.ts::Dogs.all",
            "GET /eels src/pets.ts::Eels.all",
            "GET /hens src/pets.ts::Hens.all",
            "GET /{?}/old src/pets.ts::Owls.all",
        ],
    ),
    "nextjs": (
        {
            "package.json": '{"dependencies": {"next": "15"}}',
            "app/(a)/b/route.ts": "export function GET() {}",
            "pages/api/c/index.ts": "export default function c() {}",
        },
        ["ANY /api/c pages/api/c/index.ts::c", "GET /b app/(a)/b/route.ts::GET"],
    ),
    "go": (
        {
            "m.go": """
                package main
                import ("net/http"; "github.com/gin-gonic/gin")
                func show() {}
                func wire(g *gin.RouterGroup) { g.GET("/:id", show) }
                func main() {
                    r := gin.New()
                    v1 := r.Group("/v1", auth)
                    wire(v1.Group("/users"))
                    v1.Use(late)
                    http.HandleFunc("POST /x", logged(show))
                }
                """
        },
        ["GET /v1/users/:id m.go::show auth", "POST /x m.go::show logged"],
    ),
    "spring": (
        {
            "A.java": """
                import org.springframework.web.bind.annotation.*;
                @RequestMapping("/a") class A {
                    static final String B = "/b";
                    @RequestMapping(value = B, method = RequestMethod.PUT) void b() {}
                }
                """
        },
        ["PUT /a/b A.java::A.b"],
    ),
    "rails": (
        {
            "config/routes.rb": """
                Rails.application.routes.draw do
                  namespace :api do
                    resources :stories, only: [:show] do
                      resource :vote, only: :create
                    end
                  end
                end
                """
        },
        ["GET /api/stories/:id show", "POST /api/stories/:story_id/vote create"],
    ),
    "axum": (
        {
            "src/main.rs": """
                use axum::{routing::get, Router};
                fn show() {}
                fn users() -> Router { Router::new().route("/u", get(show)).layer(from_fn(auth)) }
                fn main() { let app = Router::new().nest("/api", users()); }
                """
        },
        ["GET /api/u src/main.rs::show auth"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), ROUTES.values(), ids=ROUTES)
def test_routes_have_whole_paths_handlers_and_chains(files, expected):
    found = listing.routes(Entries(files))
    assert [
        " ".join([x.method, x.path, x.handler_id or x.handler, *x.middleware]) for x in found
    ] == expected


def test_middleware_is_numbered_in_the_order_in_which_it_runs():
    found = listing.middleware(Entries(ROUTES["express"][0]))
    assert [(x.path, x.order, x.name) for x in found] == [
        ("/", 1, "cors"),
        ("/", 2, "errors"),
        ("/api", 2, "auth"),
    ]


def test_middleware_that_a_helper_adds_runs_where_the_helper_is_called():
    helper = "from fastapi import FastAPI\ndef add(app: FastAPI):\n    app.add_middleware({})\n"
    files = {
        "a.py": helper.format("Third"),
        "b.py": helper.format("First"),
        "main.py": "from fastapi import FastAPI\nimport a, b\napp = FastAPI()\n"
        "app.add_middleware(Fourth)\na.add(app)\napp.add_middleware(Second)\nb.add(app)\n"
        "@app.get('/')\ndef home(): ...\n",
    }
    running = ("First", "Second", "Third", "Fourth")
    assert listing.routes(Entries(files))[0].middleware == running
    found = sorted((x.order, x.name) for x in listing.middleware(Entries(files)))
    assert found == list(enumerate(running, 1))


SCHEMAS = {
    "a.py": "import sqlalchemy as s\nclass A(B):\n  __tablename__ = 't'\n  n = s.Column(s.Text)",
    "b.py": "from django.db import models\nclass A(models.Model):\n  n = models.TextField()\n"
    "  class Meta:\n    db_table = 't'",
    "a.ts": "import {Entity} from 'typeorm'\n@Entity('t') class A { @Column() n: Text; m = 1 }",
    "b.ts": "import {pgTable} from 'drizzle-orm/pg-core'\nconst A = pgTable('t', {n: Text().a()})",
    "A.java": 'import jakarta.persistence.*;\n@Entity @Table(name="t") class A { Text n; }',
    "a.prisma": 'model A {\r\n  n Text @id\r\n  @@map("t")\r\n}',
    "a.SQL": "-- create table x (y int)\ncreate TABLE t (n Text NOT NULL, PRIMARY KEY (n));",
}


@pytest.mark.parametrize("path", SCHEMAS)
def test_schemas_have_tables_and_fields(path):
    [found] = listing.schemas(Entries({path: SCHEMAS[path]}))
    assert (found.table, [(x.name, x.type[:4]) for x in found.fields]) == ("t", [("n", "Text")])


COMPONENTS = {
    "a.tsx": "const Card = memo(({title}) => <b/>); function Other() { return 1 }",
    "Card.vue": "<script setup>defineProps<{title: string}>()</script>",
    "Card.svelte": "<script>let {title = 1} = $props()</script>",
    "a.ts": "import {Component} from '@angular/core'\n@Component({}) class Card { @Input() title }",
}


@pytest.mark.parametrize("path", COMPONENTS)
def test_components_have_props(path):
    found = listing.components(Entries({path: COMPONENTS[path]}))
    assert [(x.name, x.props) for x in found] == [("Card", ("title",))]


@pytest.mark.parametrize(
    ("path", "text", "has_default", "required"),
    [
        ("a.py", "import os\nos.environ['A']  # os.getenv('B')\nos.environ['C'] = ''", False, True),
        ("a.py", "from os import getenv\nK = 'A'\ngetenv(K, 1)", True, False),
        ("a.py", "import os\nos.environ.get('A', None)\nenviron['HTTP_HOST']", False, False),
        ("a.js", "process.env.A ?? 1; 'process.env.B'", True, False),
        ("a.js", "const {A = 1} = process.env", True, False),
        ("a.go", 'package a\nvar a = os.Getenv("A")', False, False),
        ("a.rb", "ENV.fetch('A')", False, True),
        ("a.rs", 'fn a() { std::env::var("A").unwrap_or(b); }', True, False),
        (".env.example", '\ufeffexport A="x\r\nB=y"\r\n# C=z', False, False),
    ],
)
def test_variables_are_those_that_are_read(path, text, has_default, required):
    assert listing.env_vars(Entries({path: text})) == [
        listing.EnvVar("A", (path,), has_default, required)
    ]


MANIFESTS = {
    "package.json": ('{"devDependencies": {"a": "1", "b": "workspace:*"}}', "a", "1", True),
    "composer.json": ('{"require": {"php": "8", "a/b": "1"}}', "a/b", "1", False),
    "pyproject.toml": ('[project]\ndependencies = ["A_b[c] >= 1; os_name"]', "a-b", ">=1", False),
    "requirements/dev.txt": ("-r b.txt\na==1 # c", "a", "==1", True),
    "go.mod": ("require (\n  a.b/c v1\n  d.e/f v2 // indirect\n)", "a.b/c", "v1", False),
    "Cargo.toml": ('[dev-dependencies]\na = {version = "1"}\nb = {path = "b"}', "a", "1", True),
    "Gemfile": ("group :test do\n  gem 'a', '1'\nend", "a", "1", True),
    "build.gradle": ("testImplementation 'a:b:1'\n// api 'c:d:2'", "a:b", "1", True),
    "A.csproj": ('<P><PackageReference Include="A" version="1"/></P>', "A", "1", False),
    "Package.swift": ('.package(url: "https://b.c/a.git", from: "1")', "a", "1", False),
}


@pytest.mark.parametrize("path", MANIFESTS)
def test_manifests_are_read_in_any_encoding_and_state(path):
    text, *expected = MANIFESTS[path]
    for variant in (text, "\ufeff" + text.replace("\n", "\r\n")):
        [found] = inventory.of_document(path, variant)
        assert [found.fields[key] for key in ("name", "version", "is_dev")] == expected
    for broken in ("[]", "null", *(text[:cut] for cut in range(len(text)))):
        assert isinstance(inventory.of_document(path, broken), list)


def test_code_that_is_cut_short_is_still_listed():
    files = [each for case, _ in ROUTES.values() for each in case.items()]
    for path, text in (*files, *SCHEMAS.items(), *COMPONENTS.items()):
        for cut in range(0, len(text), 13):
            for broken in (text[:cut], text[:cut] + text[cut + 9 :]):
                found = Entries({path: broken})
                assert listing.routes(found) + listing.schemas(found) is not None


def test_middleware_is_named_and_not_its_adapter():
    files = {
        "a.py": """
            from fastapi import FastAPI
            class Kind: ...
            app = FastAPI(middleware=[Middleware(A)])
            app.add_middleware(cast(Any, B))
            app.add_middleware(typing.cast(Kind, C), size=1)
            app.add_middleware(functools.partial(D, size=1))
            app.add_middleware(BaseHTTPMiddleware, dispatch=e)
            app.middleware("http")(f)
            """,
        "b.ts": """
            import express from "express"
            const app = express()
            app.use(asyncHandler(g), h.bind(this), i as Handler, j(options))
            """,
    }
    assert sorted(x.name for x in listing.middleware(Entries(files))) == list("ABCDefghij")
