"""A real Prometheus scrapes a loaded server and its load tester, and answers every panel."""

import json
import math
import os
import re
import subprocess
import unittest
from pathlib import Path
from urllib.parse import urlencode

from stack import DEPLOY, ROOT, fetch, server_and_prometheus, start_load

PROGRAMS = Path(os.environ["REDOUBT_BIN"])
DASHBOARDS = {
    path.stem: json.loads(path.read_bytes()) for path in DEPLOY.glob("grafana/dashboards/*.json")
}
METRIC = re.compile(r"\b(?:redoubt|process)_[a-z_]+")
# Large enough to be spread over the pool, which two of the panels need.
LOAD = ["--matches=1", "--players=2", "--spectators=1", "--enemies=6000", "--duration=10m"]


def series_in(page):
    return [line.rpartition(" ")[0] for line in page.splitlines() if not line.startswith("#")]


class LoadedServer(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.stack = cls.enterClassContext(server_and_prometheus(PROGRAMS, ["--threads=2"]))
        cls.idle_page = fetch(f"http://{cls.stack.ops}/metrics")
        start_load(cls.stack, PROGRAMS, LOAD, quiet=True)
        cls.stack.wait_until_ready(f"http://{cls.stack.generator}/metrics")

    def page(self, address):
        return fetch(f"http://{address}/metrics")

    def ask(self, route, **parameters):
        url = f"http://{self.stack.prometheus}/api/v1/{route}?{urlencode(parameters)}"
        return json.loads(fetch(url))["data"]

    def variables_of(self, dashboard):
        """As Grafana fills them in when All is chosen."""
        values = {"__rate_interval": "1m"}
        for variable in dashboard["templating"]["list"]:
            if variable["type"] == "query":
                query = re.fullmatch(r"label_values\((\w+), (\w+)\)", variable["query"])
                choices = self.ask(f"label/{query[2]}/values", **{"match[]": query[1]})
                everything = variable.get("allValue", "|".join(choices))
                values[variable["name"]] = everything if choices else "nothing"
        return values

    def has_data(self, target, variables):
        """A number that can be drawn, in a series with the labels that the legend shows."""
        query = re.sub(r"\$(\w+)", lambda name: variables[name[1]], target["expr"])
        labels = set(re.findall(r"{{(\w+)}}", target.get("legendFormat", "")))
        return any(
            math.isfinite(float(series["value"][1])) and labels <= series["metric"].keys()
            for series in self.ask("query", query=query)["result"]
        )

    def empty_panels(self):
        empty = []
        for name, dashboard in DASHBOARDS.items():
            variables = self.variables_of(dashboard)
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
        rules = [rule for group in self.ask("rules")["groups"] for rule in group["rules"]]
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

    def test_the_manual_lists_every_metric(self):
        manual = (ROOT / "docs/monitoring.md").read_text(encoding="utf-8")
        exported = set(re.findall(r"^# TYPE (\w+)", self.idle_page, re.MULTILINE))
        self.assertEqual(exported - set(METRIC.findall(manual)), set())


if __name__ == "__main__":
    unittest.main()
