"""What the drill takes from the runbook and the alert rules, and what makes it fail."""

import re
import unittest

from prometheus import OVERVIEW, limit_of
from runbook import PANELS, RUNBOOK, Observation, faults_in
from stack import DEPLOY, shorten

RULES = (DEPLOY / "alerts.yml").read_text(encoding="utf-8")
TICK, DISK = "Tick: slowest match", "Disk: journal sync"


def faults_of_slow_disk(fired, panels):
    return faults_in(Observation(fired, dict.fromkeys(PANELS, 0) | panels), RUNBOOK["A slow disk"])


class Runbook(unittest.TestCase):
    def test_each_panel_turns_red_where_its_alert_fires(self):
        for trouble in ("A heavy match", "A slow disk", "A slow link"):
            entry = RUNBOOK[trouble]
            limit = re.search(rf"alert: {entry.alert}\n.*?> ([\d.]+)", RULES, re.DOTALL)[1]
            self.assertEqual(limit_of(OVERVIEW[entry.panel]), float(limit), trouble)

    def test_it_names_only_alerts_and_panels_that_exist(self):
        self.assertEqual(len(RUNBOOK), 5)
        for entry in RUNBOOK.values():
            self.assertIn(f"alert: {entry.alert}\n", RULES)
            self.assertIn(entry.panel, OVERVIEW)


class Verdict(unittest.TestCase):
    def test_the_named_alert_and_panel_pass_beside_alerts_that_no_trouble_names(self):
        fired = {"RedoubtDiskSlow", "RedoubtAnswersNotDurable"}
        self.assertEqual(faults_of_slow_disk(fired, {DISK: 0.1}), [])

    def test_a_silent_alert_fails(self):
        self.assertEqual(faults_of_slow_disk(set(), {DISK: 0.1}), ["RedoubtDiskSlow did not fire"])

    def test_a_panel_that_is_blank_or_under_its_limit_fails(self):
        for value in (None, 0.049):
            faults = faults_of_slow_disk({"RedoubtDiskSlow"}, {DISK: value})
            self.assertEqual(faults, [f'"{DISK}" did not show it'])

    def test_the_alert_or_panel_of_another_trouble_fails(self):
        faults = faults_of_slow_disk({"RedoubtDiskSlow", "RedoubtDown"}, {DISK: 0.1, TICK: 0.04})
        self.assertEqual(faults, [f'"{TICK}" showed it too', "RedoubtDown fired too"])


class ShortenedRules(unittest.TestCase):
    def test_times_are_divided_and_limits_are_kept(self):
        self.assertEqual(
            shorten("expr: rate(a[1m]) > 0.05 or b[1h] > 60\nfor: 15s\n", 10),
            "expr: rate(a[6000ms]) > 0.05 or b[360000ms] > 60\nfor: 1500ms\n",
        )

    def test_no_time_of_the_shipped_rules_is_missed(self):
        times = re.findall(r"(?:\[|for: )(\d\w*)", shorten(RULES, 10))
        self.assertGreater(len(times), 30)
        self.assertEqual([time for time in times if not re.fullmatch(r"\d+ms", time)], [])


if __name__ == "__main__":
    unittest.main()
