import unittest

from analysis import HORDES, largest_within_budget, overlap_share, search
from main import SECTIONS, page_of
from runs import Runs
from tables import Figure, NoRegion, replace_region


def task(name, start, length):
    return {"name": name, "ts": start, "dur": length}


class Figures(unittest.TestCase):
    def test_a_figure_is_judged_before_it_is_rounded(self):
        self.assertTrue(Figure("gain", 1.699, "{:.1f}", ("at least", 1.7)).missed)
        self.assertFalse(Figure("gain", 1.7, "{:.1f}", ("at least", 1.7)).missed)
        self.assertTrue(Figure("rate", 2, "{}", ("under", 2)).missed)

    def test_runs_give_their_median(self):
        self.assertEqual(Runs([{"tick": {"p50": ms}} for ms in (9, 1, 2)])["tick.p50"], 2)

    def test_only_tasks_of_different_stages_overlap(self):
        self.assertEqual(overlap_share([task("a", 0, 9), task("a", 1, 9.001), task("b", 10, 5)]), 0)
        share = overlap_share([task("a", 0, 60), task("b", 35, 45), task("a", 500, 20)])
        self.assertAlmostEqual(share, 0.25, places=3)

    def test_the_search_ends_just_within_the_budget_from_either_side(self):
        for start in (250_000, 1_900_000):
            probes = search(lambda enemies: 5 + enemies * 28e-6, HORDES, start, 4)
            self.assertTrue(920_000 <= largest_within_budget(probes) <= 1_000_000, probes)

    def test_the_search_stops_when_everything_or_nothing_fits(self):
        probes = search(lambda _: 1, HORDES, 250_000, 9)
        self.assertEqual(largest_within_budget(probes), 2_000_000)
        self.assertEqual(largest_within_budget(search(lambda _: 99, HORDES, 250_000, 9)), 0)

    def test_writing_changes_only_its_region(self):
        page = "a\n<!-- begin x -->\n{}\n<!-- end x -->\nb"
        self.assertEqual(replace_region(page.format("old"), "x", r"\1"), page.format(r"\1"))
        self.assertRaises(NoRegion, replace_region, page, "y", "new")

    def test_every_section_has_its_region_on_a_page_that_names_the_hardware(self):
        for section in SECTIONS:
            page = page_of(section).read_text(encoding="utf-8")
            for name in ("hardware", section):
                self.assertIn("new text", replace_region(page, name, "new text"))


if __name__ == "__main__":
    unittest.main()
