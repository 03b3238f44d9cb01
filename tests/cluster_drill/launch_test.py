"""`./dev cluster` gives one address for three servers, and leaves nothing behind."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from process_tree import children_of, is_running
from processes import PATIENCE_S, ROOT, fetch, stop


class Launch(unittest.TestCase):
    def start(self, *flags):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder.chmod(0o755)  # under root, PostgreSQL runs as another user
        script = ROOT / "loadtest/cluster/main.py"
        process = self.enterContext(subprocess.Popen(
            [sys.executable, "-B", script, "--bin", os.environ["REDOUBT_BIN"], *flags],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
            env={**os.environ, "TMPDIR": str(self.folder), "HOME": str(self.folder)}))
        self.addCleanup(stop, process)
        return process

    def test_it_serves_with_the_flags_given_and_cleans_up_on_a_signal(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start("--map", "canyon")
            lines = [process.stdout.readline() for _ in range(5)]
            self.assertRegex(lines[0], r"^play: http://127\.0\.0\.1:\d+/\n")
            for url in re.findall(r"play:? (http\S+)", "".join(lines)):
                self.assertEqual(json.loads(fetch(f"{url}api/catalog"))["default_map"], "canyon")
            admin = shlex.split(lines[4].removeprefix("admin: "))
            subprocess.run(admin, check=True, capture_output=True, timeout=PATIENCE_S)

            children = children_of(process.pid)
            self.assertEqual(len(children), 5)
            process.send_signal(number)
            self.assertEqual(process.wait(PATIENCE_S), 0)
            self.assertFalse(any(map(is_running, children)))
            self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_server_that_cannot_start_is_an_error_that_leaves_no_files(self):
        process = self.start("--map", "nowhere")
        printed, complaint = process.communicate(timeout=PATIENCE_S)
        self.assertEqual((process.returncode, printed), (1, ""))
        self.assertRegex(complaint, r"server-\d ended with status[\s\S]*nowhere")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
