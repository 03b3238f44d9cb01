"""`redoubt serve` as a POSIX process: its state folder, its variables, its signals and streams."""

import json
import os
import signal
import subprocess
import time
import unittest
import urllib.request
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Callable, Sequence

PROGRAMS = Path(os.environ["REDOUBT_BIN"])
REDOUBT = str(PROGRAMS / "redoubt")
YARD = "tests/e2e/browser/fixtures/yard.toml"
SERVE = [REDOUBT, "serve", "--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0", f"--map={YARD}"]
PATIENCE_S = 60


def call(url: str, body: bytes | None = None) -> Any:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, body, PATIENCE_S) as response:
        return json.load(response)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(TemporaryDirectory()))
        self.state = self.home / "state/of/user/redoubt"
        self.variables = {
            name: value for name, value in os.environ.items() if not name.startswith("REDOUBT_")
        }
        self.variables.update(HOME=str(self.home), XDG_STATE_HOME=str(self.state.parent))

    def write_config(self) -> str:
        path = self.home / "redoubt.toml"
        path.write_text("version = 1\n", encoding="utf-8")
        return str(path)

    def start(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[str]":
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, **options}
        process = subprocess.Popen(command, env=self.variables, text=True, **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, command: Sequence[str]) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            command, env=self.variables, capture_output=True, text=True, timeout=PATIENCE_S,
            check=False,
        )

    def ready_line(self, server: "subprocess.Popen[str]", label: str) -> str:
        assert server.stdout is not None
        start, _, rest = server.stdout.readline().rstrip("\n").partition(": ")
        self.assertEqual(start, label)
        return rest

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


class StateFolder(Case):
    def test_it_is_private_and_printed_and_keeps_a_match_over_a_crash(self) -> None:
        server = self.start(SERVE)
        match = call(self.ready_line(server, "play") + "api/matches", b"")["id"]
        self.ready_line(server, "ops")
        self.assertEqual(self.state.stat().st_mode & 0o777, 0o700)
        self.assertEqual(self.ready_line(server, "data"), str(self.state))
        self.wait_until((self.state / "matches" / match / "origin").exists)
        server.kill()
        server.wait()

        server = self.start(SERVE)
        self.ready_line(server, "play")
        admin = [REDOUBT, "admin", "--url", self.ready_line(server, "ops"), "matches"]
        self.wait_until(lambda: match in self.finish(admin).stdout)

    def test_a_second_server_is_told_its_choices(self) -> None:
        self.ready_line(self.start(SERVE), "play")
        second = self.finish(SERVE)
        self.assertEqual(second.returncode, 1)
        self.assertRegex(second.stderr, "another server .* --data-dir .* --ephemeral")

    def test_an_ephemeral_server_and_the_load_testers_own_write_nothing(self) -> None:
        server = self.start([*SERVE, "--ephemeral"])
        call(self.ready_line(server, "play") + "api/matches", b"")
        server.terminate()
        self.assertEqual(server.wait(PATIENCE_S), 0)
        load = [str(PROGRAMS / "redoubt-loadtest"), "--matches=1", "--duration=1s", f"--map={YARD}"]
        self.assertIn("started a local server", self.finish(load).stderr)
        self.assertEqual(list(self.home.iterdir()), [])

    def test_with_no_home_the_server_says_what_to_do_and_tickets_are_still_signed(self) -> None:
        del self.variables["HOME"], self.variables["XDG_STATE_HOME"]
        self.assertEqual(
            self.finish([REDOUBT, "ticket", "u1", "--ticket-secret", "s" * 32]).returncode, 0
        )
        server = self.finish(SERVE)
        self.assertEqual(server.returncode, 1)
        self.assertRegex(server.stderr, "HOME .* --data-dir.* --ephemeral")


class Variables(Case):
    def test_a_misspelt_one_stops_every_command_that_reads_settings(self) -> None:
        self.variables["REDOUBT_PASWORD"] = "sesame"
        for command in (
            [REDOUBT, "config", "check", self.write_config()],
            [REDOUBT, "ticket", "u1", "--ticket-secret", "s" * 32],
            [REDOUBT, "admin", "status"],
            SERVE,
        ):
            ending = self.finish(command)
            self.assertEqual(ending.returncode, 1)
            self.assertRegex(ending.stderr, r"REDOUBT_PASWORD: .* did you mean REDOUBT_PASSWORD\?")

    def test_a_server_and_its_tools_read_one_env_file_alike(self) -> None:
        self.variables["REDOUBT_PASSWORD"] = '"open sesame"\r'
        self.variables["REDOUBT_ADMIN_TOKEN"] = "'0123456789abcdef'\r"
        server = self.start([*SERVE, "--allow-load-test"])
        play, ops = self.ready_line(server, "play"), self.ready_line(server, "ops")
        load = [str(PROGRAMS / "redoubt-loadtest"), f"--url={play}", "--matches=1", "--duration=1s"]
        self.assertEqual(self.finish(load).returncode, 0)
        self.variables["REDOUBT_ADMIN_TOKEN"] = "0123456789abcdef"
        self.assertEqual(self.finish([REDOUBT, "admin", "--url", ops, "status"]).returncode, 0)


class SignalsAndStreams(Case):
    def setUp(self) -> None:
        super().setUp()
        self.data = self.home / "data"
        self.serve = [*SERVE, f"--data-dir={self.data}", "--allow-load-test", "--drain-seconds=0"]

    def assert_serves_and_stops(self, server: "subprocess.Popen[str]", play: str) -> None:
        for _ in range(2):  # each is logged
            call(play + "api/matches", b"")
        server.terminate()
        self.assertEqual(server.wait(PATIENCE_S), 0)

    def test_sighup_stops_the_server_on_a_checkpoint(self) -> None:
        server = self.start(
            self.serve, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
        )
        play = self.ready_line(server, "play")
        self.start([str(PROGRAMS / "redoubt-loadtest"), f"--url={play}", "--matches=1"])
        self.wait_until(lambda: any(m["tick"] > 5 for m in call(play + "api/matches")["matches"]))
        server.send_signal(signal.SIGHUP)
        self.assertEqual(server.wait(PATIENCE_S), 0)
        self.assertTrue(list(self.data.glob("matches/*/*.checkpoint")))

    def test_under_nohup_sighup_stays_ignored(self) -> None:
        server = self.start(["nohup", *self.serve], stdin=subprocess.DEVNULL)
        play = self.ready_line(server, "play")
        server.send_signal(signal.SIGHUP)
        self.assert_serves_and_stops(server, play)

    def test_the_server_outlives_the_reader_of_its_log(self) -> None:
        server = self.start(self.serve, stderr=subprocess.PIPE)
        play = self.ready_line(server, "play")
        assert server.stderr is not None
        server.stderr.close()
        self.assert_serves_and_stops(server, play)

    def test_the_server_needs_no_reader_of_its_ready_lines(self) -> None:
        log = self.home / "log"
        server = self.start(self.serve, stdout=self.closed_pipe(),
                            stderr=self.enterContext(log.open("w")))
        self.wait_until(lambda: "ticking" in log.read_text() or server.poll() is not None)
        server.terminate()
        self.assertEqual(server.wait(PATIENCE_S), 0)

    def test_with_standard_error_closed_the_log_goes_into_no_file(self) -> None:
        server = self.start(self.serve, preexec_fn=lambda: os.close(2))
        self.assert_serves_and_stops(server, self.ready_line(server, "play"))
        files = [path for path in self.data.rglob("*") if path.is_file()]
        self.assertEqual([path for path in files if b"ticking" in path.read_bytes()], [])

    def test_another_command_ends_quietly_when_its_reader_has_gone(self) -> None:
        check = self.start([REDOUBT, "config", "check", self.write_config()],
                           stdout=self.closed_pipe(), stderr=subprocess.PIPE)
        self.assertEqual(check.communicate(timeout=PATIENCE_S)[1], "")
        self.assertEqual(check.returncode, -signal.SIGPIPE)

    def closed_pipe(self) -> int:
        read_end, write_end = os.pipe()
        os.close(read_end)
        self.addCleanup(os.close, write_end)
        return write_end


if __name__ == "__main__":
    unittest.main()
