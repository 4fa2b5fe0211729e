import re

import pytest
from running import PROJECT

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    if page.name not in ("tutorial.md", "extending.md")  # tests/system follows their steps
    for code in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if 'method="temperature"' in code:  # as the page says
        pytest.importorskip("sklearn", minversion="1.8")
    exec(code, names := {"__name__": "example"})
    ours = [v for v in names.values() if getattr(v, "__module__", "").startswith("dichotomies")]
    assert ours, "the example uses nothing of the package"
    for picture in tmp_path.glob("*.png"):
        assert (PROJECT / "docs/images" / picture.name).exists()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), (path, anchor)
