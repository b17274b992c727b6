import pytest

from openlore_gov.authoring.links.evidence import step_patterns


@pytest.mark.parametrize(
    ("source", "is_python"),
    [
        ("@given(u'I have {count:d} red cukes')", True),
        ('@when(parsers.parse("I have {count} red cukes"))', True),
        (r'@then(parsers.re(r"I have \d+ red cukes"))', True),
        (r"Given(/^I have (?<count>\d+) red cukes$/) do |count|", False),
        (r"Given /^I have (\d+) red cukes$/ do |count|", False),
        ("When('I have {int} red/green cuke(s)', function (count) {", False),
        (r'    @Given("^I have (\\d+) red cukes$")', False),
        (r"	ctx.Step(`^I have (\d+) red cukes$`, s.haveCukes)", False),
    ],
)
def test_each_runner_s_definition_matches_its_step_and_no_other(source, is_python):
    (found,) = step_patterns.definitions(f"\n{source}\n", is_python=is_python)
    assert found.line == 2
    assert found.pattern.search("I have 12 red cukes")
    assert not found.pattern.search("I have 12 blue cukes")
    assert found.handler == ("haveCukes" if "ctx" in source else "")


@pytest.mark.parametrize("source", ['  step "I log in"', 'when "red"', "Given(/(/) do"])
def test_a_call_of_a_step_or_a_broken_pattern_is_no_definition(source):
    assert not list(step_patterns.definitions(source, is_python=False))
