"""Each line of a test that ends in `-> handler` must be matched to just those handlers."""

import re
from textwrap import dedent

import pytest

from openlore_gov.graph.requested import requested
from openlore_gov.graph.rows import key_of
from tests.code.edges import evaluator_of
from tests.graph.inventory.test_listing import Entries

CASES = {
    "fastapi": {
        "app.py": """
            from fastapi import APIRouter, FastAPI
            PREFIX = "/v1"
            books = APIRouter(prefix="/books")
            @books.get("/")
            def index(): ...
            @books.post("/")
            def create(): ...
            @books.get("/new")
            def new(): ...
            @books.get("/{n}")
            def show(n): ...
            @books.get("/{n}/files/{rest:path}")
            def file(n): ...
            @books.websocket("/live")
            def live(): ...
            app = FastAPI()
            app.include_router(books, prefix=PREFIX)
            """,
        "tests/support.py": """
            def send(client, tail, method="GET"):
                return client.request(method, f"/v1/{tail}")
            def submit(client, tail):
                return send(client, tail, method="POST")
            """,
        "tests/test_a.py": """
            import pytest, respx
            from app import PREFIX
            from tests.support import send, submit
            CASES = [("/v1/books/new", "/v1/books/"), pytest.param("/v1/books/1", "", id="a")]
            def url_of(n): return "/v1/books/{}".format(n)
            def test_forms(client, n):
                client.get("/v1/books?page=2")  # -> index
                client.post(url="/v1/books/", json={})  # -> create
                client.get("/v1/books/new")  # -> new
                client.get(f"{PREFIX}/books/{n}")  # -> show
                client.get("/v1/books/%d/files/a/b" % n)  # -> file
                client.websocket_connect("/v1/books/live")  # -> live
            def test_more(client, base):
                url = "/v1/books/" + "new"
                client.stream("GET", url)  # -> new
                client.get(url_of(1))  # -> show
                client.post(base + "/books/")  # -> create
                client.get(app.url_path_for("index"))  # -> index
            def test_helpers(client):
                send(client, "books/new")  # -> new
                submit(client, "books/")  # -> create
            @pytest.mark.parametrize("path, other", CASES)
            def test_table(client, path, other):
                client.get(path)  # -> new show
                for verb, url in [("POST", "/v1/books/")]:
                    client.request(verb, url)  # -> create
            def test_no_match(client, options):
                client.delete("/v1/books/1")
                client.get("/v1/authors")
                client.get("https://api.github.com/v1/books/1")
                respx.get("/v1/books/1")
                options.get("books")
                open("/v1/books/1")
            """,
        "web/a.test.ts": "it('is mocked', () => fetch('/v1/books/1'))",
    },
    "flask in two services": {
        **{
            f"{name}/app.py": f"""
                from flask import Flask
                app = Flask(__name__)
                @app.route("/<int:n>/x", methods=["PUT"])
                def {name}(n): ...
                """
            for name in ("one", "two")
        },
        "one/tests/test_a.py": """
            def test_a(client):
                client.open("/1/x", method="PUT")  # -> one
                client.put("/a/x")
                client.put(url_for("one", n=1))  # -> one
            """,
    },
    "django": {
        "urls.py": """
            from django.urls import include, path
            urlpatterns = [path("b/", include("books.urls")), path("c/", include("cars.urls"))]
            """,
        "cars/urls.py": """
            from django.urls import path
            app_name = "cars"
            def car(request): ...
            urlpatterns = [path("<int:pk>/", car, name="detail")]
            """,
        "books/urls.py": r"""
            from django.urls import include, path, re_path
            from rest_framework import routers, viewsets
            app_name = "books"
            def book(request): ...
            def year(request): ...
            class Tags(viewsets.ViewSet):
                queryset = Tag.objects.all()
                def list(self): ...
                def retrieve(self): ...
                @action(detail=True, methods=["post"], url_path="x")
                def mark_used(self): ...
            router = routers.DefaultRouter()
            router.register("tags", Tags)
            urlpatterns = [
                path("<int:pk>/", book, name="detail"),
                re_path(r"^y/(?P<year>[0-9]{4})/$", year),
            ]
            urlpatterns += router.urls
            """,
        "tests.py": """
            class A(TestCase):
                def setUp(self):
                    self.url = reverse("cars:detail", args=[1])
                def test_a(self):
                    self.client.get(reverse("books:detail", args=[1]) + "?a=1")  # -> book
                    self.client.post(self.url)  # -> car
                    self.client.get("/b/y/2020/")  # -> year
                    self.client.get(reverse("books:tag-list"))  # -> list
                    self.client.get(reverse("tag-list") + f"{tag.pk}/")  # -> retrieve
                def test_actions(self):
                    self.client.post(reverse("tag-mark-used", args=[1]))  # -> mark_used
                    self.client.post("/b/tags/1/x/")  # -> mark_used
            """,
    },
    "express": {
        "app.js": """
            const express = require("express")
            const app = express(), books = express.Router()
            function show() {}
            function save() {}
            function drop() {}
            books.get("/:id", show)
            books.post("/", (req, res) => { if (req) { save() } })
            books.delete("/:id", async (req, res) => drop())
            app.use("/books", books)
            """,
        "a.test.js": """
            const remove = (path) => request(app).delete(path)
            it("a", async () => {
              await request(app)
                .get(`/books/${id}?a=1`)  // -> show
              await request(app).post("/books").send({})  // -> save
              await remove("/books/1")  // -> drop
              nock("http://localhost").get("/books/2")
              http.get("/books/3", () => {})
            })
            it.each([["/books/4", 200]])("b", (url, code) => agent.get(url))  // -> show
            it.each([{url: "/books/5"}])("c", ({url}) => agent.del(url))  // -> drop
            """,
    },
    "nestjs": {
        "src/main.ts": """
            import { Controller, Get } from "@nestjs/common"
            import { NestFactory } from "@nestjs/core"
            @Controller("books") class Books { @Get(":id") show() {} }
            const app = NestFactory.create(Books)
            app.setGlobalPrefix("api")
            """,
        "test/a.e2e-spec.ts": """
            it("a", () => request(app.getHttpServer()).get("/books/1"))  // -> show
            it("b", () => app.inject({ method: "GET", url: "/api/books/1" }))  // -> show
            """,
    },
    "nextjs": {
        "package.json": '{"dependencies": {"next": "15"}}',
        "app/api/[id]/[...rest]/route.ts": "export function GET() {}\nexport function PUT() {}",
        "a.spec.ts": """
            test("a", () => fetch(`${base}/api/1/a/b`, { method: "PUT" }))  // -> PUT
            test("b", ({ request }) => request.get("/api/1/a"))  // -> GET
            """,
    },
    "rails": {
        "config/routes.rb": """
            Rails.application.routes.draw do
              namespace(:admin) { resources :books }
              get "about", to: "admin/books#about", as: :info
            end
            """,
        "app/controllers/admin/books_controller.rb": "class Admin::BooksController\n"
        + "".join(f"def {name}; end\n" for name in ("index", "show", "new", "create", "about"))
        + "end",
        "test/books_test.rb": """
            class BooksTest < ActionDispatch::IntegrationTest
              test "a" do
                get admin_books_url  # -> index
                get admin_book_path(@book)  # -> show
                get new_admin_book_path  # -> new
                post "/admin/books.json", params: {}  # -> create
                get "/admin/books/#{@book.id}"  # -> show
                get info_path  # -> about
              end
            end
            """,
        "spec/books_spec.rb": """
            describe "books" do
              let(:path) { "/admin/books" }
              it("a") { get path }  # -> index
              %w[/about].each { |url| get url }  # -> about
            end
            """,
    },
    "spring": {
        "Books.java": """
            import org.springframework.web.bind.annotation.*;
            @RequestMapping("/books") class Books {
              @GetMapping("/{id}") void show() {}
              @PostMapping void create() {}
            }
            """,
        "BooksTest.java": """
            class BooksTest {
              static final String BASE = "/books";
              @Test void a() {
                mockMvc.perform(get("/books/{id}", 1));  // -> show
                mockMvc.perform(MockMvcRequestBuilders.post(BASE).content(""));  // -> create
              }
              @Test void b() {
                web.post().uri("/books").exchange();  // -> create
                rest.exchange(String.format("/books/%d", 1), HttpMethod.GET, null);  // -> show
              }
              @ParameterizedTest @ValueSource(strings = {"/books/1"})
              void c(String url) { mockMvc.perform(get(url)); }  // -> show
            }
            """,
        "MoreTest.kt": """
            class MoreTest {
              @Test fun a() {
                val url = "/books"
                mockMvc.get("$url/${book.id}")  // -> show
                mockMvc.post("/books") { content = "" }  // -> create
              }
            }
            """,
    },
    "go": {
        "a.go": """
            package a
            import "net/http"
            func show() {}
            func save() {}
            func files() {}
            func routes() {
                mux := http.NewServeMux()
                mux.HandleFunc("GET /books/{id}", show)
                mux.HandleFunc("POST /books", func(w http.ResponseWriter) { save() })
                mux.HandleFunc("/static/", files)
            }
            """,
        "a_test.go": """
            package a
            func do(t *testing.T, method, path string) { httptest.NewRequest(method, path, nil) }
            func TestA(t *testing.T) {
                httptest.NewRequest(http.MethodPost, "/books", nil)  // -> save
                http.Get(fmt.Sprintf("%s/books/%d", server.URL, 1))  // -> show
                http.Get(server.URL + "/static/a/b.css")  // -> files
                do(t, http.MethodGet, "/books/2")  // -> show
            }
            func TestTable(t *testing.T) {
                cases := []struct{ path, want string }{{path: "/books/1", want: "/static/a"}}
                for _, c := range cases {
                    t.Run("", func(t *T) { http.NewRequest("GET", c.path, nil) })  // -> show
                }
            }
            """,
    },
    "axum": {
        "src/main.rs": """
            use axum::{routing::get, Router};
            fn show() {}
            fn save() {}
            fn app() -> Router { Router::new().route("/books/:id", get(show).put(save)) }
            #[cfg(test)]
            mod tests {
                #[tokio::test]
                async fn a() {
                    app().oneshot(Request::builder().uri("/books/1").body(()));  // -> show
                    Request::builder().uri(format!("/books/{id}")).method(Method::PUT);  // -> save
                    server.get(&format!("/books/{}", 2)).await;  // -> show
                }
            }
            """,
    },
}


class FlatIndex(Entries):
    def nodes(self, *_):
        return []


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_requests_are_matched_to_their_handlers(files):
    program = evaluator_of(files).program
    scopes = [scope for path in files if (file := program.file(path)) for scope in file.scopes]
    by_key = {key_of(s.file.path, s.id): s for s in scopes if s.id or s.kind == "module"}
    found = {
        (by_key[request.sender].file.path, request.line, by_key[key].name)
        for key, requests in requested(FlatIndex(files)).by_handler.items()
        for request in requests
    }
    assert found == {
        (path, number, name)
        for path, text in files.items()
        for number, line in enumerate(dedent(text).split("\n"), 1)
        for names in re.findall(r"(?:#|//) -> (.*)", line)
        for name in names.split()
    }


def test_a_damaged_test_gives_only_requests_on_its_own_lines():
    for files in CASES.values():
        for path, text in files.items():
            for cut in range(0, len(text) if " -> " in text else 0, 293):
                broken = text[:cut] + text[cut + 9 :]
                for entry in Entries({path: broken}).entries("request"):
                    assert 1 <= entry["line"] <= broken.count("\n") + 1
