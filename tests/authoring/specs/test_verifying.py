import pytest

from tests.webshop import LOGIN


def judged(*verdicts):
    listed = [
        {"number": n, "verdict": verdict, "reason": "So it reads.", "quote": quote}
        for n, (verdict, quote) in enumerate(verdicts, 1)
    ]
    return {"requirements": listed, "missing": ["It logs each attempt"]}


HOLDS, WRONG = ("holds", ""), ("contradicted", "return failures>=5")


@pytest.mark.parametrize(
    ("reply", "flags", "verdict", "score"),
    [
        (judged(HOLDS, HOLDS), "", "ready", 1),
        (judged(HOLDS, WRONG), "", "regenerate", 0.5),
        (judged(HOLDS, WRONG), "--threshold 0.5", "needs-review", 0.5),
        (judged(HOLDS, ("contradicted", "return 7")), "", "ready", 1),
        (judged(), "", "needs-review", 0),
    ],
)
def test_the_verdict_rests_on_what_the_code_bears_out(webshop, model, reply, flags, verdict, score):
    model.replies(reply)
    found = webshop.json(f"openlore verify {flags}")
    assert (found["verdict"], found["score"]) == (verdict, score)
    assert "2. Lockout\nAn account SHALL lock" in model.requests[0][1]


def test_it_shows_the_line_and_fails_under_the_threshold(webshop, model):
    model.replies(judged(HOLDS, WRONG))
    output = webshop.sh(f"openlore verify --files {LOGIN}", code=1)
    assert "contradicted: auth › Lockout. So it reads.\n    | return failures>=5" in output
    assert "not stated: It logs each attempt" in output
    assert "no requirement is linked to" in webshop.sh("openlore verify --files ui/Badge.tsx", 2)


def test_a_digest_tells_each_scenario_as_a_sentence(webshop):
    output = webshop.sh("openlore digest")
    assert "1 spec, 3 requirements, 3 scenarios." in output
    assert "- **Cookie**: The cookie SHALL last an hour.\n  - *Use*: when used, then so\n" in output
    webshop.sh("cd shop; openlore digest --save --domains AUTH")
    assert webshop.read("openspec/digest.md") == output
