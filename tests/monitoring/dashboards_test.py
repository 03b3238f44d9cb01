"""Settings of the generated dashboards that decide what Grafana shows."""

import unittest

from prometheus import DASHBOARDS, OVERVIEW

PANELS = [panel for dashboard in DASHBOARDS.values() for panel in dashboard["panels"]]


class Dashboards(unittest.TestCase):
    def test_a_figure_is_the_value_now_and_not_the_last_that_was_seen(self):
        figures = [panel for panel in PANELS if panel["type"] == "stat"]
        self.assertGreater(len(figures), 10)
        for panel in figures:
            [target] = panel["targets"]
            self.assertEqual((target["instant"], target["range"]), (True, False), panel["title"])
            self.assertEqual(panel["options"]["reduceOptions"]["calcs"], ["last"], panel["title"])

    def test_each_links_to_the_others_outside_any_menu(self):
        for name, dashboard in DASHBOARDS.items():
            [link] = dashboard["links"]
            self.assertEqual(link["tags"], dashboard["tags"], name)
            self.assertNotIn("placement", link, name)
            self.assertFalse(link["asDropdown"], name)

    def test_the_slowest_match_leads_to_the_admin_page(self):
        for title in ("Tick: slowest match", "Slowest match", "Stages of the slowest match"):
            [link] = OVERVIEW[title]["links"]
            self.assertEqual(link["url"], "http://127.0.0.1:7778/admin/")

    def test_panels_fit_the_grid_without_overlapping(self):
        for name, dashboard in DASHBOARDS.items():
            cells = [
                (x, y)
                for box in (panel["gridPos"] for panel in dashboard["panels"])
                for x in range(box["x"], box["x"] + box["w"])
                for y in range(box["y"], box["y"] + box["h"])
            ]
            self.assertEqual(len(cells), len(set(cells)), name)
            self.assertEqual(max(x for x, _ in cells), 23, name)


if __name__ == "__main__":
    unittest.main()
