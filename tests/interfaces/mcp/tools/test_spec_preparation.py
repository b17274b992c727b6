from tests.repo import SPEC
from tests.webshop import CART, LOGIN, names


def of_kind(answer, kind):
    return [each for each in answer["evidence"] if each["kind"] == kind]


def test_a_domain_is_a_spec_a_path_a_name_or_a_topic(webshop, agent):
    for domain, how, first in [
        ("Auth", "links", LOGIN),
        ("shop/cart", "path", CART),
        ("audit", "name", "shop/store/audit.py"),
        ("locking after failures", "words", LOGIN),
    ]:
        found = agent("prepare_spec_generation", domain=domain)
        assert (found["filesChosenBy"], found["files"][0]) == (how, first)
    found = agent("prepare_spec_generation", domain="shop/web")
    assert found["specFile"] == "openspec/specs/web/spec.md"
    assert names(of_kind(found, "route"), "path") == ["/checkout", "/login"]
    assert "no code fits" in agent("prepare_spec_generation", domain="zebra")["error"]


def test_pages_hold_all_the_code_and_a_cursor_lapses_with_an_edit(webshop, agent):
    webshop.write({CART: "".join(f"def f{n}():\n    return {n}\n" for n in range(2500))})
    pages = [agent("prepare_spec_generation", domain="cart")]
    while cursor := pages[-1]["nextCursor"]:
        pages.append(agent("prepare_spec_generation", domain="cart", cursor=cursor))
    assert len(pages) == pages[0]["pages"] > 2
    assert sum(x["text"].count("def f") for page in pages for x in of_kind(page, "code")) == 2500
    webshop.edit(CART, "return 7", "return 8")
    stale = agent("prepare_spec_generation", domain="cart", cursor=pages[0]["nextCursor"])
    assert "has changed" in stale["error"]


def test_a_repair_has_the_drift_the_broken_links_and_the_faults_of_form(webshop, agent):
    webshop.edit(LOGIN, ">= 5", ">= 9").edit(LOGIN, "def issue_cookie", "def bake")
    webshop.edit(SPEC, "password SHALL", "password may").commit()
    found = agent("prepare_spec_repair", domain="auth")
    findings = {x["finding"]["kind"]: x["finding"] for x in of_kind(found, "finding")}
    assert "+    return failures >= 9" in findings["gap"]["diff"]
    assert names(of_kind(found, "requirement"), "broken") == [[f"{LOGIN}::issue_cookie"], [], []]
    assert names(of_kind(found, "form"), "message") == ["Reset has no SHALL or MUST."]
    assert "def bake" in of_kind(found, "code")[0]["text"]
    assert agent("prepare_spec_repair", domain="auth", baseRef="HEAD")["findings"] == 0


def test_the_specs_that_cover_a_path_are_named(webshop, agent):
    webshop.write(
        {
            "openspec/specs/network/spec.md": "# Network\n\n## Requirements\n\n"
            "### Requirement: Firewall allowlist\n"
            "The firewall SHALL reject an address that is not on the allowlist.\n",
            "shop/wall/rules.py": "def reject_address(firewall, address):\n"
            "    return address not in firewall.allowlist\n",
        }
    )
    for path, expected in [(LOGIN, ("auth", "links")), ("shop/wall", ("network", "ranking"))]:
        found = agent("prepare_spec_generation", domain=path)
        assert [(x["domain"], x["foundBy"]) for x in found["coveredBy"]] == [expected]
        assert "coveredBy" in found["instructions"]
