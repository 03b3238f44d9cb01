"""Makes the tarball and the .deb, and uses each as a host or the author of a bot would."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["REDOUBT_BUILD"])
FIXTURES = Path("tests/e2e/browser/fixtures")
RUNTIME = re.compile(r"lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+)\.so")


def run(*command, cwd=None):
    done = subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, timeout=300, check=False
    )
    if done.returncode != 0:
        raise AssertionError(f"{command}: status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder)
        (tarball,) = cls.folder.glob("redoubt-*.tar.gz")
        (cls.deb,) = cls.folder.glob("redoubt_*.deb")
        elsewhere = cls.folder / "some where"
        elsewhere.mkdir()
        run("tar", "-xf", tarball, "-C", elsewhere)
        (cls.top,) = elsewhere.iterdir()
        cls.root = cls.folder / "root"
        run("dpkg-deb", "--extract", cls.deb, cls.root)

    def test_the_tarball_carries_every_library_but_the_runtime_with_its_licence(self):
        for program in ("redoubt", "redoubt-loadtest"):
            found = re.findall(r"(\S+) => (.+?) \(", run("ldd", self.top / "bin" / program))
            self.assertGreater(len(found), 5)
            for name, path in found:
                is_carried = Path(path).resolve().is_relative_to(self.top)
                self.assertEqual(is_carried, not RUNTIME.match(name), f"{name} at {path}")
        self.assertTrue(list((self.top / "share/doc/redoubt/notices").glob("libbullet*")))

    def test_no_program_takes_a_library_from_the_current_folder(self):
        trap = self.folder / "trap"
        trap.mkdir()
        (trap / "libstdc++.so.6").write_text("no library", encoding="utf-8")
        for top in (BUILD, self.top, self.root / "usr"):
            for program in ("redoubt", "redoubt-loadtest"):
                self.assertIn("--help", run(top / "bin" / program, "--help", cwd=trap))

    def test_the_example_bot_builds_against_the_tarball_and_plays_on_its_server(self):
        bot = self.folder / "bot"
        example = self.top / "share/redoubt/example"
        run("cmake", "-S", example, "-B", bot, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.top}")
        run("cmake", "--build", bot)
        self.assertNotIn(str(BUILD), (bot / "build.ninja").read_text(encoding="utf-8"))
        flags = ["--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0", "--log-level=warning"]
        flags += ["--map", FIXTURES / "yard.toml", "--rules", FIXTURES / "skirmish.toml"]
        command = [self.top / "bin/redoubt", "serve", "--ephemeral", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = re.search(r":(\d+)/", server.stdout.readline())[1]
                self.assertRegex(run(bot / "example-bot", port), r"[1-4] towers, [1-9]\d* kills")
                self.assertTrue((self.top / "share/redoubt/nginx.conf").is_file())
            finally:
                server.kill()

    def test_the_deb_depends_on_its_libraries_and_carries_none(self):
        depends = run("dpkg-deb", "--field", self.deb, "Depends")
        for library in ("bullet", "lua5.4", "pq", "prometheus-cpp", "recast", "ssl", "tbb"):
            self.assertIn(f"lib{library}", depends)
        self.assertEqual(list(self.root.rglob("*.so*")), [])

    def test_the_deb_has_settings_that_the_server_accepts_and_the_dashboards(self):
        settings = self.root / "etc/redoubt/redoubt.toml"
        run(self.root / "usr/bin/redoubt", "config", "check", settings)
        self.assertEqual(
            sorted(os.listdir(self.root / "usr/share/redoubt/dashboards")),
            sorted(os.listdir("deploy/grafana/dashboards")),
        )

    def test_the_unit_is_valid_and_hardened(self):
        unit = self.folder / "redoubt.service"
        text = (self.root / "lib/systemd/system/redoubt.service").read_text(encoding="utf-8")
        unit.write_text(text.replace("=/usr/bin/", f"={self.root}/usr/bin/"), encoding="utf-8")
        # It only warns of a misspelt key.
        self.assertNotIn("redoubt.service", run("systemd-analyze", "verify", "--man=no", unit))
        run("systemd-analyze", "security", "--offline=true", "--threshold=15", unit)


if __name__ == "__main__":
    unittest.main()
