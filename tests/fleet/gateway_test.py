"""A real Caddy, with the fleet's Caddyfile, leads a caller over TLS to the server that it names."""

import http.client
import os
import socket
import ssl
import subprocess
import time
import unittest
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import PATIENCE_S, reserved_port, stop
from stack import DEPLOY

DOMAIN = "play.test"
# With the suffix ".0.0.1:PORT" in place of the cluster's, this pod's name needs no DNS.
POD = "127"


class Gateway(unittest.TestCase):
    @classmethod
    def start(cls, *command, **options):
        process = cls.enterClassContext(subprocess.Popen(command, **options))
        cls.addClassCleanup(stop, process)
        return process

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(TemporaryDirectory()))
        subprocess.run(
            [
                "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                "-nodes", "-subj", "/CN=test", "-addext", f"subjectAltName=DNS:*.{DOMAIN}",
                "-keyout", folder / "tls.key", "-out", folder / "tls.crt",
            ],
            check=True,
            capture_output=True,
        )
        cls.trust = ssl.create_default_context(cafile=folder / "tls.crt")
        server = cls.start(
            Path(os.environ["REDOUBT_BIN"]) / "redoubt", "serve", "--listen=127.0.0.1:0",
            "--ops-listen=127.0.0.1:0", "--trusted-proxies=127.0.0.1", "--drain-seconds=0",
            "--ephemeral", stdout=subprocess.PIPE, text=True,
        )
        play_port = int(server.stdout.readline().strip("/\n").rpartition(":")[2])
        cls.port = int(cls.enterClassContext(reserved_port()).rpartition(":")[2])
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "REDOUBT_DOMAIN": DOMAIN,
            "REDOUBT_GATEWAY_BIND": "127.0.0.1",
            "REDOUBT_GATEWAY_PORT": str(cls.port),
            "REDOUBT_GATEWAY_TLS": str(folder),
            "REDOUBT_POD_SUFFIX": f".0.0.1:{play_port}",
        }
        config = DEPLOY / "kubernetes/Caddyfile"
        cls.caddy = cls.start("caddy", "run", "--config", config, env=variables)

    def connect(self):
        deadline = time.monotonic() + PATIENCE_S
        while True:
            try:
                return socket.create_connection(("127.0.0.1", self.port), PATIENCE_S)
            except ConnectionRefusedError:
                if self.caddy.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def status_of(self, path, **headers):
        host = f"{POD}.{DOMAIN}"
        with closing(http.client.HTTPConnection(host)) as connection:
            connection.sock = self.trust.wrap_socket(self.connect(), server_hostname=host)
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

    def status_of_upgrade(self, origin):
        headers = {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
        return self.status_of(
            "/ws", Connection="Upgrade", Upgrade="websocket", Origin=origin, **headers
        )

    def test_the_page_and_its_websocket_come_through(self):
        self.assertEqual(self.status_of("/?match=k3v9x2mq7tpa"), 200)
        self.assertEqual(self.status_of_upgrade(f"https://{POD}.{DOMAIN}"), 101)
        self.assertEqual(self.status_of_upgrade("https://elsewhere.test"), 403)

    def test_the_ops_routes_do_not(self):
        for path in ("/metrics", "/admin/"):
            self.assertEqual(self.status_of(path), 404)

    def test_a_name_that_no_pod_can_have_leads_nowhere(self):
        self.assertEqual(self.status_of("/", Host=f"a_b.{DOMAIN}"), 404)


if __name__ == "__main__":
    unittest.main()
