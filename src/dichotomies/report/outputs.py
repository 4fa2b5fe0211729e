"""Where a report's files lie. Rule files import this, so it stays light."""

ANALYSIS = "analysis"  # a study's folder for all that the papers do not have
SECTION = f"{ANALYSIS}/section.json"
STUDY_PAGE = "README.md"


def description(name: str) -> str:
    """The file that describes a numbered table or figure for the pages."""
    return f".{name}.json"
