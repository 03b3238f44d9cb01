"""Asks a Prometheus for its alerts, and for what the shipped dashboards would show."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from processes import Failure, fetch
from stack import DEPLOY

Json = Any

DASHBOARDS: dict[str, Json] = {
    path.stem: json.loads(path.read_bytes()) for path in DEPLOY.glob("grafana/dashboards/*.json")
}
OVERVIEW: dict[str, Json] = {panel["title"]: panel for panel in DASHBOARDS["overview"]["panels"]}


def limit_of(panel: Json) -> float | None:
    """The value from which the panel is red."""
    steps = panel["fieldConfig"]["defaults"].get("thresholds", {}).get("steps", [])
    return next((float(step["value"]) for step in steps if step["color"] == "red"), None)


@dataclass
class Prometheus:
    address: str
    rate_interval_s: int

    def ask(self, route: str, **parameters: str) -> Json:
        url = f"http://{self.address}/api/v1/{route}?{urlencode(parameters)}"
        return json.loads(fetch(url))["data"]

    def rules(self) -> list[Json]:
        return [rule for group in self.ask("rules")["groups"] for rule in group["rules"]]

    def alerts(self, *states: str) -> set[str]:
        return {rule["name"] for rule in self.rules() if rule["state"] in states}

    def variables_of(self, dashboard: Json) -> dict[str, str]:
        """As Grafana fills them in when All is chosen."""
        values = {"__rate_interval": f"{self.rate_interval_s}s"}
        for variable in dashboard["templating"]["list"]:
            if variable["type"] != "query":
                continue
            query = re.fullmatch(r"label_values\((\w+), (\w+)\)", variable["query"])
            if not query:
                raise Failure(f"cannot evaluate the variable {variable['query']}")
            choices = self.ask(f"label/{query[2]}/values", **{"match[]": query[1]})
            everything = variable.get("allValue", "|".join(choices))
            values[variable["name"]] = everything if choices else "nothing"
        return values

    def evaluate(self, target: Json, variables: dict[str, str]) -> list[Json]:
        query = re.sub(r"\$(\w+)", lambda name: variables[name[1]], target["expr"])
        return list(self.ask("query", query=query)["result"])

    def overview(self, titles: Iterable[str]) -> dict[str, float | None]:
        """The highest value that each of these panels shows now, or None for a blank one."""
        variables = self.variables_of(DASHBOARDS["overview"])

        def highest(panel: Json) -> float | None:
            values = (
                float(series["value"][1])
                for target in panel["targets"] for series in self.evaluate(target, variables)
            )
            return max(filter(math.isfinite, values), default=None)

        return {title: highest(OVERVIEW[title]) for title in titles}
