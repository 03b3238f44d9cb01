"""A real Caddy, with the Caddyfile of the fleet or of Compose, in front of two real servers."""

import http.client
import os
import signal
import socket
import ssl
import subprocess
import unittest
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import PATIENCE_S, ROOT, Processes, reserved_port
from stack import DEPLOY

DOMAIN = "play.test"
# With the suffix ".0.0.1:PORT" in place of the cluster's, this pod's name needs no DNS.
POD_HOST = f"127.{DOMAIN}"
HOSTS = {"first": "127.0.0.1", "second": "127.0.0.2"}
MAP = ROOT / "tests/e2e/browser/fixtures/yard.toml"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


class Gateway(unittest.TestCase):
    """Each server allows an origin of its own, which tells who has answered."""

    def setUp(self):
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.running = Processes(self.folder, self.enterContext(ExitStack()))
        self.port, self.play_port, self.ops_port = (
            int(self.enterContext(reserved_port()).rpartition(":")[2]) for _ in range(3)
        )
        for port in (self.play_port, self.ops_port):
            self.enterContext(reserved_port(port, HOSTS["second"]))
        for name, host in HOSTS.items():
            self.running.start(
                name, Path(os.environ["REDOUBT_BIN"]) / "redoubt", "serve", "--ephemeral",
                f"--listen={host}:{self.play_port}", f"--ops-listen={host}:{self.ops_port}",
                f"--map={MAP}", "--trusted-proxies=127.0.0.0/8",
                f"--allowed-origins=https://{name}.test", stop_with=signal.SIGKILL,
            )
        for host in HOSTS.values():
            self.running.wait_until_ready(f"http://{host}:{self.ops_port}/readyz")

    def start_caddy(self, config, **variables):
        variables |= dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(self.folder))
        self.running.start(
            "caddy", "caddy", "run", "--config", DEPLOY / config, variables=variables,
            stop_with=signal.SIGKILL,
        )
        self.running.wait_for(lambda: "" if self.status_of("/") == 200 else "no page", 0.05)

    def connect(self, host):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE_S)

    def status_of(self, path, host=DOMAIN, **headers):
        with closing(http.client.HTTPConnection(host)) as connection:
            connection.sock = self.connect(host)
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

    def reaches(self, name, host=DOMAIN):
        return self.status_of("/ws", host, Origin=f"https://{name}.test", **UPGRADE) == 101

    def freeze(self, name):
        self.running.processes[name].send_signal(signal.SIGSTOP)


class Fleet(Gateway):
    """The first server is the named pod, and the second stands for the Service `play`."""

    def setUp(self):
        super().setUp()
        subprocess.run(
            [
                "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                "-nodes", "-subj", "/CN=test",
                "-addext", f"subjectAltName=DNS:{DOMAIN},DNS:*.{DOMAIN}",
                "-keyout", self.folder / "tls.key", "-out", self.folder / "tls.crt",
            ],
            check=True,
            capture_output=True,
        )
        self.start_caddy(
            "kubernetes/Caddyfile",
            GATEWAY_FLEET=f"{HOSTS['second']}:{self.play_port}",
            REDOUBT_DOMAIN=DOMAIN,
            REDOUBT_GATEWAY_BIND="127.0.0.1",
            REDOUBT_GATEWAY_PORT=str(self.port),
            REDOUBT_GATEWAY_TLS=str(self.folder),
            REDOUBT_POD_SUFFIX=f".0.0.1:{self.play_port}",
        )

    def connect(self, host):
        trust = ssl.create_default_context(cafile=self.folder / "tls.crt")
        return trust.wrap_socket(super().connect(host), server_hostname=host)

    def test_the_page_and_its_websocket_come_through_but_not_the_ops_routes(self):
        for host in (DOMAIN, POD_HOST):
            self.assertEqual(self.status_of("/?match=k3v9x2mq7tpa", host), 200)
            self.assertEqual(self.status_of("/ws", host, Origin=f"https://{host}", **UPGRADE), 101)
            self.assertFalse(self.reaches("elsewhere", host))
            for path in ("/metrics", "/admin/"):
                self.assertEqual(self.status_of(path, host), 404)

    def test_a_pods_name_leads_to_it_until_it_freezes_or_is_gone_and_then_to_the_fleet(self):
        self.assertTrue(self.reaches("second"))
        self.running.wait_for(lambda: "" if self.reaches("first", POD_HOST) else "not the pod")
        for lose in (self.freeze, self.running.kill):
            lose("first")
            self.assertTrue(self.reaches("second", POD_HOST))
            self.assertEqual(self.status_of("/", POD_HOST), 200)
        self.running.kill("second")
        self.assertEqual(self.status_of("/"), 503)

    def test_a_name_that_no_pod_can_have_leads_to_the_fleet(self):
        headers = {"Host": f"a_b.{DOMAIN}", "Origin": "https://second.test", **UPGRADE}
        self.assertEqual(self.status_of("/ws", **headers), 101)


class Compose(Gateway):
    def test_it_balances_over_the_servers_that_are_ready(self):
        self.start_caddy(
            "compose/Caddyfile",
            GATEWAY_BIND="127.0.0.1",
            GATEWAY_PORT=str(self.port),
            GATEWAY_HEALTH_PORT=str(self.ops_port),
            GATEWAY_UPSTREAMS=" ".join(f"{host}:{self.play_port}" for host in HOSTS.values()),
        )
        for name in HOSTS:
            self.running.wait_for(lambda: "" if self.reaches(name) else f"not {name}", 0.05)
        self.assertEqual(self.status_of("/metrics"), 404)
        self.running.kill("first")
        self.running.wait_for(lambda: "" if all(map(self.reaches, ["second"] * 4)) else "refused")
        self.running.kill("second")
        self.assertEqual(self.status_of("/"), 503)


if __name__ == "__main__":
    unittest.main()
