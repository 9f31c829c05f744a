"""Fails if a relative link or image in a tracked Markdown file names a file or a heading that does not exist.

It parses with cmark-gfm, and derives anchors from headings as GitHub does. It does not check links that have a scheme.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
NAMESPACE = "{http://commonmark.org/xml/1.0}"


@cache
def parse_page(page: Path) -> ElementTree.Element:
    return ElementTree.fromstring(subprocess.check_output(["cmark-gfm", "--to", "xml", "--extension", "table", page]))


def list_anchors(page: Path) -> Iterator[str]:
    slug_counts: Counter[str] = Counter()
    for heading in parse_page(page).iter(f"{NAMESPACE}heading"):
        title = "".join(node.text or "" for node in heading.iter() if len(node) == 0)
        slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        yield f"{slug}-{slug_counts[slug]}" if slug_counts[slug] else slug
        slug_counts[slug] += 1


def find_broken_links(page: Path) -> Iterator[str]:
    for node in parse_page(page).iterfind(".//*[@destination]"):
        destination = node.attrib["destination"]
        url = urlsplit(destination)
        if url.scheme or url.netloc:
            continue
        target = (page.parent / unquote(url.path)).resolve() if url.path else page
        if not target.exists():
            yield f"{page.relative_to(ROOT)}: {destination}: no such file"
        elif url.fragment and target.suffix == ".md" and unquote(url.fragment) not in list_anchors(target):
            yield f"{page.relative_to(ROOT)}: {destination}: no such heading"


def main() -> None:
    paths = subprocess.check_output(["git", "ls-files", "*.md"], cwd=ROOT, text=True).splitlines()
    if errors := [error for path in paths for error in find_broken_links(ROOT / path)]:
        sys.exit("\n".join(errors))


if __name__ == "__main__":
    main()
