"""That the Compose file fits together, and that it and the image need no more than Debian 12's
Docker 20.10 and Compose 1."""

import os
import subprocess
import tomllib
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

TOP = Path(__file__).resolve().parents[2]
SERVERS = ["redoubt", "redoubt-2", "redoubt-3"]


def compose_config(**variables):
    command = ["docker-compose", "-f", "deploy/compose.yaml", "--profile", "load", "config"]
    text = subprocess.check_output(command, cwd=TOP, env={"PATH": os.environ["PATH"], **variables})
    return yaml.safe_load(text)


def make_secrets(folder):
    subprocess.run(["sh", TOP / "deploy/compose/make-secrets.sh", folder], check=True)
    return tomllib.loads((folder / "redoubt.toml").read_text(encoding="utf-8"))["database_url"]


class Container(unittest.TestCase):
    def new_folder(self):
        return Path(self.enterContext(TemporaryDirectory()))

    def test_compose_accepts_the_file_and_the_volumes_keep_their_names(self) -> None:
        config = compose_config()
        self.assertEqual(set(config["volumes"]), {"database", "matches", "secrets", "series"})
        self.assertIn("matches:/var/lib/redoubt", str(config["services"]["redoubt"]["volumes"]))
        # A volume's name starts with the project's.
        settings = (TOP / "deploy/.env").read_text(encoding="utf-8").splitlines()
        self.assertIn("COMPOSE_PROJECT_NAME=redoubt", settings)

    def test_the_gateway_and_prometheus_know_every_server(self) -> None:
        services = compose_config()["services"]
        self.assertEqual([name for name in services if name.startswith("redoubt")], SERVERS)
        upstreams = services["gateway"]["environment"]["GATEWAY_UPSTREAMS"].split()
        self.assertEqual(upstreams, [f"{name}:7777" for name in SERVERS])
        scraping = yaml.safe_load((TOP / "deploy/compose/prometheus.yml").read_bytes())
        [scraped] = scraping["scrape_configs"][0]["static_configs"]
        self.assertEqual(scraped["targets"], [f"{name}:7778" for name in SERVERS])
        published = {name for name, service in services.items() if "ports" in service}
        self.assertEqual(published, {"gateway", "grafana", "prometheus"})

    def test_each_installation_makes_its_own_password_and_keeps_it(self) -> None:
        folder = self.new_folder()
        url = make_secrets(folder)
        password = (folder / "database-password").read_text(encoding="utf-8")
        self.assertRegex(password, "^[0-9a-f]{64}$")
        self.assertEqual(url, f"postgresql://redoubt:{password}@postgres/redoubt")
        self.assertEqual(make_secrets(folder), url)
        self.assertNotEqual(make_secrets(self.new_folder()), url)

    def test_a_server_takes_its_settings_and_a_database_of_your_own_wins(self) -> None:
        folder = self.new_folder()
        make_secrets(folder)
        own = {"REDOUBT_DATABASE_URL": "postgresql://db.test/redoubt"}
        for given, source in (({}, r"redoubt\.toml"), (own, "REDOUBT_DATABASE_URL")):
            variables = compose_config(**given)["services"]["redoubt"]["environment"]
            variables = {name: value for name, value in variables.items() if value is not None}
            config = variables.pop("REDOUBT_CONFIG").replace("/secrets", str(folder))
            variables["REDOUBT_DATA_DIR"] = str(folder / "data")
            command = [Path(os.environ["REDOUBT_BIN"]) / "redoubt", "config", "check", config]
            checked = subprocess.run(command, env=variables, capture_output=True, text=True)
            self.assertRegex(checked.stdout, f"database_url = .*{source}", checked.stderr)

    def test_the_image_uses_nothing_that_needs_buildkit(self) -> None:
        dockerfile = (TOP / "deploy/Dockerfile").read_text(encoding="utf-8")
        self.assertNotRegex(dockerfile, r"(?m)^(RUN --|(COPY|ADD) .*--(chmod|link)|# *syntax)|<<")
        # The older builder reads no other ignore file, and would copy the host's own build.
        self.assertIn("build*", (TOP / ".dockerignore").read_text(encoding="utf-8").split())


if __name__ == "__main__":
    unittest.main()
