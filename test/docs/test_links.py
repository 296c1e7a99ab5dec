"""What the pages point at exists: other pages, their headings, and files of the checkout."""

import re

import pytest
from support.commands import CHECKOUT
from support.pages import FENCED, PAGES

LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")
PATH = re.compile(r"(?<![\w./-])(?:pyopt|test|tools|benchmarks|examples|docs|\.ci)/[\w./-]*\w")


def prose_of(page):
    """Without the code, where `a[i](b)` is no link and `# c` no heading."""
    return re.sub(r"(?m)^    .*", "", FENCED.sub("", page.read_text()))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in LINK.findall(re.sub(r"`[^`\n]*`", "", prose_of(page))):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_paths_exist(page):
    assert [path for path in PATH.findall(page.read_text()) if not (CHECKOUT / path).exists()] == []


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme.read_text()] == []
