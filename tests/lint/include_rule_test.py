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

    def test_a_game_sees_no_clock_socket_or_file_and_encodes_only_in_wire(self):
        for header in ("<chrono>", "<boost/asio.hpp>", "<fstream>", '"protocol/limits.hpp"'):
            self.assertFalse(allowed("server/games/defense/stages/a.cpp", header))
        self.assertTrue(allowed("server/games/defense/wire/a.cpp", '"protocol/limits.hpp"'))

    def test_the_engine_knows_no_game(self):
        for folder in "game stream store match host replay admin fleet config serve".split():
            self.assertFalse(allowed(f"server/{folder}/a.cpp", '"server/games/defense/game.hpp"'))
        self.assertFalse(allowed("loadtest/run/a.cpp", '"loadtest/bots/defense/game.hpp"'))
        self.assertTrue(allowed("server/bench/a.cpp", '"server/games/defense/game.hpp"'))

    def test_a_new_game_needs_no_entry_and_imports_neither_hosting_nor_another_game(self):
        self.assertTrue(allowed("server/games/chess/a.cpp", '"server/game/game.hpp"'))
        self.assertTrue(allowed("loadtest/bots/chess/a.cpp", '"loadtest/bots/bot.hpp"'))
        for header in ('"server/match/room.hpp"', '"server/games/defense/game.hpp"'):
            self.assertFalse(allowed("server/games/chess/a.cpp", header))

    def test_a_violation_names_its_line(self):
        self.assertEqual(
            list(violations("shared/core/a.hpp", '\n#include "protocol/limits.hpp"')),
            ["shared/core/a.hpp:2: protocol/limits.hpp: shared/core may not import protocol"],
        )


if __name__ == "__main__":
    unittest.main()
