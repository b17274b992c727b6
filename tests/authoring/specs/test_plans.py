import pytest

BEGIN, END = "<!-- openlore:risk-context -->\n", "<!-- /openlore:risk-context -->\n"


@pytest.mark.parametrize("comments", [BEGIN, END, END + BEGIN, (BEGIN + END) * 2])
def test_a_story_with_unpaired_comments_is_left_alone(webshop, agent, comments):
    story = f"# Story\n\n{comments}Mine.\n"
    webshop.write({"story.md": story})
    error = agent("annotate_story", storyFilePath="story.md", description="cookie")["error"]
    assert "once each, or neither" in error
    assert webshop.read("story.md") == story


def test_no_proposal_is_written_into_the_archive(webshop, agent):
    error = agent("generate_change_proposal", slug="archive", description="cookie")["error"]
    assert "Choose another slug" in error
    assert webshop.sh("git status --short") == ""


def test_a_proposal_has_only_the_sections_that_it_can_fill(webshop, agent):
    def proposal(**arguments):
        return webshop.read(agent("generate_change_proposal", **arguments)["proposalPath"])

    assert proposal(slug="bare", description="xylophone") == (
        "# bare\n\n## Why\n\nxylophone\n\n## What Changes\n\n"
        "<!-- List the changes in behaviour. -->\n\n## Impact\n\nNo code fits these words.\n"
    )
    full = proposal(slug="full", description="lock out", storyContent="As a customer.")
    assert "lock out\n\n### Story\n\nAs a customer.\n\n## What Changes" in full
    assert "Where the code could attach:\n\n- `" in full
    assert "- auth › Lockout (linked)" in full
