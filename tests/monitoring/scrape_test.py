"""A real Prometheus scrapes a loaded server and its load tester, and answers every panel."""

import math
import os
import re
import subprocess
import unittest
from pathlib import Path

from postgres import Postgres
from prometheus import DASHBOARDS, OVERVIEW, Prometheus
from processes import ROOT, fetch
from stack import prometheus_alone, start_load, start_server

PROGRAMS = Path(os.environ["REDOUBT_BIN"])
METRIC = re.compile(r"\b(?:redoubt|process)_[a-z_]+")
# Large enough to be spread over the pool, which two of the panels need.
LOAD = ["--matches=1", "--players=2", "--spectators=1", "--enemies=6000", "--duration=10m"]


def series_in(page):
    return [line.rpartition(" ")[0] for line in page.splitlines() if not line.startswith("#")]


class LoadedServer(unittest.TestCase):
    """It is a cluster of one, which has every series."""

    @classmethod
    def setUpClass(cls):
        database = {"REDOUBT_DATABASE_URL": cls.enterClassContext(Postgres()).url()}
        cls.stack = cls.enterClassContext(prometheus_alone())
        cls.prometheus = Prometheus(cls.stack.prometheus, rate_interval_s=60)
        start_server(cls.stack, PROGRAMS, ["--threads=2"], database)
        cls.idle_page = fetch(f"http://{cls.stack.ops}/metrics")
        start_load(cls.stack, PROGRAMS, LOAD, quiet=True)
        cls.stack.wait_until_ready(f"http://{cls.stack.generator}/metrics")

    def page(self, address):
        return fetch(f"http://{address}/metrics")

    def has_data(self, target, variables):
        """A number that can be drawn, in a series with the labels that the legend shows."""
        labels = set(re.findall(r"{{(\w+)}}", target.get("legendFormat", "")))
        return any(
            math.isfinite(float(series["value"][1])) and labels <= series["metric"].keys()
            for series in self.prometheus.evaluate(target, variables)
        )

    def empty_panels(self):
        empty = []
        for name, dashboard in DASHBOARDS.items():
            variables = self.prometheus.variables_of(dashboard)
            for panel in dashboard["panels"]:
                if not all(self.has_data(target, variables) for target in panel["targets"]):
                    empty.append(f"{name}: {panel['title']} has no data")
        return "\n".join(empty)

    def test_every_query_of_every_panel_returns_data(self):
        self.assertEqual(DASHBOARDS.keys(), {"overview", "tick-anatomy", "network", "load-test"})
        self.stack.wait_for(self.empty_panels)

    def test_load_adds_no_series(self):
        self.stack.wait_for(self.empty_panels)
        self.assertEqual(series_in(self.page(self.stack.ops)), series_in(self.idle_page))

    def test_promtool_finds_no_fault_in_either_page(self):
        for address in (self.stack.ops, self.stack.generator):
            check = ["promtool", "check", "metrics"]
            ended = subprocess.run(check, input=self.page(address), capture_output=True, text=True)
            self.assertEqual(ended.returncode, 0, ended.stdout + ended.stderr)

    def test_alerts_name_only_series_and_label_values_that_exist(self):
        rules = self.prometheus.rules()
        cases = (ROOT / "tests/monitoring/alerts_test.yml").read_text(encoding="utf-8")
        names = set(METRIC.findall("\n".join(series_in(self.idle_page))))
        self.assertGreater(len(rules), 10)
        for rule in rules:
            self.assertLessEqual(set(METRIC.findall(rule["query"])), names, rule["name"])
            for metric, label, values in re.findall(r'(_\w+){(\w+)=~?"(.*?)"}', rule["query"]):
                for value in values.split("|"):
                    self.assertIn(f'{metric}{{{label}="{value}"}}', self.idle_page)
            self.assertTrue(rule["annotations"]["action"])
            self.assertIn(f'alertname="{rule["name"]}"', cases)

    def test_the_manual_has_what_to_do_about_each_alert_of_a_cluster(self):
        manual = (ROOT / "docs/monitoring.md").read_text(encoding="utf-8")
        groups = {group["name"]: group for group in self.prometheus.ask("rules")["groups"]}
        rows = dict(re.findall(r"^\| `(Redoubt\w+)` \| \*\*(.+?)\*\* \|", manual, re.MULTILINE))
        self.assertLessEqual({rule["name"] for rule in groups["redoubt-cluster"]["rules"]}, {*rows})
        self.assertLessEqual({*rows.values()}, {*OVERVIEW})

    def test_the_manual_lists_every_metric(self):
        manual = (ROOT / "docs/monitoring.md").read_text(encoding="utf-8")
        exported = set(re.findall(r"^# TYPE (\w+)", self.idle_page, re.MULTILINE))
        self.assertEqual(exported - set(METRIC.findall(manual)), set())


class KilledServer(unittest.TestCase):
    def test_its_figures_go_blank_and_it_counts_as_down(self):
        stack = self.enterContext(prometheus_alone())
        prometheus = Prometheus(stack.prometheus, rate_interval_s=4)

        def complaint_unless(expected):
            shown = prometheus.overview(expected)
            return "" if shown == expected else f"the overview shows {shown}"

        start_server(stack, PROGRAMS)
        titles = ("Servers down", "Up", "Matches", "Worker use", "Tick: slowest match")
        stack.wait_for(lambda: complaint_unless(dict(zip(titles, (0, 1, 0, 0, 0)))))
        stack.wait_for(lambda: complaint_unless({"Leases lost": None, "Cluster: servers": None}))
        stack.kill("redoubt")
        stack.wait_for(lambda: complaint_unless(dict(zip(titles, (1, 0, None, None, None)))))


if __name__ == "__main__":
    unittest.main()
