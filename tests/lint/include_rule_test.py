import unittest

from include_rule import violations


def allowed(path, include):
    return not list(violations(path, f"// A file.\n#include {include}\n"))


class IncludeRule(unittest.TestCase):
    def test_imports_point_one_way(self):
        self.assertTrue(allowed("server/match/a.cpp", '"server/terrain/map.hpp"'))
        self.assertFalse(allowed("server/terrain/a.cpp", '"server/match/a.hpp"'))
        self.assertFalse(allowed("server/net/a.cpp", "<server/games/defense/game.hpp>"))
        self.assertFalse(allowed("server/nav/a.cpp", '"server/nav/../game/game.hpp"'))

    def test_each_library_stays_in_its_module(self):
        for home, header in (
            ("server/nav", "<DetourNavMesh.h>"),
            ("server/physics", "<btBulletDynamicsCommon.h>"),
            ("server/physics", "<LinearMath/btVector3.h>"),
            ("server/telemetry", "<prometheus/registry.h>"),
        ):
            for folder in (home, "tests/nav", "loadtest/baseline"):
                self.assertTrue(allowed(f"{folder}/a.cpp", header))
            self.assertFalse(allowed("server/app/a.cpp", header))

    def test_the_game_sees_no_clock_socket_file_or_flatbuffer(self):
        for header in ("<chrono>", "<boost/asio.hpp>", "<fstream>", '"protocol/limits.hpp"'):
            self.assertFalse(allowed("server/game/stages/a.cpp", header))

    def test_a_violation_names_its_line(self):
        self.assertEqual(
            list(violations("shared/core/a.hpp", '\n#include "protocol/limits.hpp"')),
            ["shared/core/a.hpp:2: protocol/limits.hpp: shared/core may not import protocol"],
        )


if __name__ == "__main__":
    unittest.main()
