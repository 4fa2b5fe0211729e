"""What the README and the manual say was found is what results/reference gives."""

import re

import findings
import pytest

# The paper's claims, the names of methods, and the history of the chain: no results of a run.
NO_RESULTS = r"Best-of-\d+|F1|K > 5|accurate by 0\.015|takes 0\.58 of RPND|about 42 variants"


@pytest.fixture(scope="module")
def facts(redrawn):
    return findings.facts(redrawn)


@pytest.mark.parametrize("page", findings.PHRASES)
def test_the_quoted_figures_are_the_references(page, facts):
    text = (findings.PROJECT / page).read_text(encoding="utf-8")
    assert text == findings.refreshed(page, facts), "see tests/findings.py for how to refresh it"


@pytest.mark.parametrize(
    ("page", "part"),
    [("README.md", r"## What replicates(.*?)\n## "), ("docs/findings.md", "## Melnikov(.*)")],
)
def test_no_figure_of_the_findings_is_left_untied(page, part):
    text = re.search(part, (findings.PROJECT / page).read_text(encoding="utf-8"), re.DOTALL)[1]
    for tied in [*map(findings.pattern, findings.PHRASES[page]), NO_RESULTS]:
        text = re.sub(tied, "", text)
    assert re.findall(r".{0,30}\d.{0,30}", text) == []


def test_the_words_round_the_figures_are_true(facts, redrawn):
    claims = findings.claims(redrawn)
    unsteady = {key for key, claim in claims.items() if "depends on the seed" in claim.remark}
    assert unsteady == {"wins", "comparable", "largest_gains", "largest_rise", "worst_gain"}
    places = [re.findall(r"place (\d+)", each) for each in claims["largest_gains"].repeated]
    shuttle, vowel = ([int(place) <= 3 for place in each] for each in zip(*places, strict=True))
    assert all(shuttle) and any(vowel) and not all(vowel)
    assert facts["bo100_lead"] <= 0 and facts["reaching_under"] == {"test_hierarchical"}
    assert "probably comes from a fault" in (redrawn / "report.md").read_text(encoding="utf-8")


def test_the_words_on_the_optimal_tree_are_true(facts):
    gap = facts["gap"].sort_values()
    assert [*gap.index[:2]] == ["optimal", "local_search"]
    assert facts["least_gap"]["local search"] < 0 < facts["most_gap"]["local search"]
    assert gap["agglomerative"] < min(gap["Bo100"], gap["RPND"])
    assert gap["uniform_splits"] > gap["Bo1"]
    assert (facts["loss_against_accuracy"] < 0).all()
