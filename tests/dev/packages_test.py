"""What ./dev does about missing packages, on machines whose tools are all stand-ins."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

NEEDS = "present:has-it absent:tool libhere-dev 'libold-dev|libnew-dev'"
APT = {
    "apt-get": 'echo "apt-get $*"',
    "apt-cache": "",
    "dpkg-query": 'case "$*" in *libhere-dev*) echo ii ;; esac',
}


def install(user, tools):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "env").symlink_to(shutil.which("env"))
        for name, script in {"present": "", "id": f"echo {user}", **tools}.items():
            Path(folder, name).write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
            Path(folder, name).chmod(0o755)
        script = f"set -euo pipefail; source .ci/system.sh; install_missing {NEEDS}"
        done = subprocess.run(
            [shutil.which("bash"), "-c", script],
            env={"PATH": folder}, capture_output=True, text=True, timeout=60, check=False,
        )
        return done.returncode, done.stderr


class MissingPackages(unittest.TestCase):
    def test_root_installs_what_is_missing_by_the_name_that_this_release_has(self):
        status, said = install(0, APT)
        self.assertEqual(status, 0)
        self.assertRegex(said, r"apt-get .* install -y --no-install-recommends tool libnew-dev\n")

    def test_a_user_goes_through_sudo(self):
        status, said = install(1000, {**APT, "sudo": 'echo "sudo $*"'})
        self.assertEqual(status, 0)
        self.assertRegex(said, r"sudo env .* install .* tool libnew-dev\n")

    def test_a_user_who_cannot_be_root_is_given_the_command_for_one_who_can(self):
        for tools in (APT, {**APT, "sudo": "exit 1"}):
            status, said = install(1000, tools)
            self.assertEqual(status, 1)
            self.assertIn("apt-get install --no-install-recommends tool libnew-dev\n", said)

    def test_another_system_is_told_what_to_install_and_the_build_goes_on(self):
        status, said = install(0, {})
        self.assertEqual(status, 0)
        self.assertIn("tool libhere-dev libold-dev\n", said)


if __name__ == "__main__":
    unittest.main()
