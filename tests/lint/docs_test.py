"""Keeps the docs' links and quoted code true."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(unittest.TestCase):
    def test_every_relative_link_leads_somewhere(self):
        for page in PAGES:
            for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_writing_a_game_quotes_a_real_game_of_under_300_lines(self):
        page = (ROOT / "docs/writing-a-game.md").read_text(encoding="utf-8")
        files = ("sprint.hpp", "sprint.cpp", "main.cpp")
        game = "".join((ROOT / "tests/games/sprint" / name).read_text("utf-8") for name in files)
        self.assertLess(game.count("\n"), 300)
        quotes = re.findall(r"```cpp\n(.*?)```", page, re.DOTALL)
        self.assertTrue(quotes)
        for quote in quotes:
            self.assertIn(quote, game)


if __name__ == "__main__":
    unittest.main()
