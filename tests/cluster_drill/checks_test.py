"""Each of the drill's checks passes a sound run, and fails it once its evidence is doctored."""

import unittest

from checks import CHECKS, Evidence, violations_in


def event(name, at, client=1, **fields):
    return {"event": name, "at": at, "match": "m", "client": client, **fields}


def answer(at, sequence, action, structure, durable=True, client=1):
    return event("answer", at, client, sequence=sequence, tick=30 * at, refusal="Accepted",
                 structure=structure, durable=durable, action=action, sent=at - 0.1)


def leave(client, structures):
    return event("leave", 20, client, tick=600, elapsed_ticks=570, phase="Won",
                 structures=structures, durable=True)


def write(writer, epoch):
    return {"at": "noon", "match_id": "m", "writer": writer, "epoch": epoch, "current_epoch": epoch}


class Checks(unittest.TestCase):
    def setUp(self):
        """The owner dies after command 4, which was never durable, and whose id is used again."""
        self.returned = event("welcome", 8, seat=0, last_sequence=3)
        self.repeat = {**answer(2, 2, "Build", 11), "event": "repeat", "at": 8.1}
        self.others_build = answer(9, 1, "Build", 12, client=2)
        self.left = leave(1, [10])
        self.result = {"match": "m", "ending": "won", "seconds": 19, "players": [
            {"seat": 1, "stats": {"built": 2}}, {"seat": 2, "stats": {"built": 1}}]}
        self.evidence = Evidence(
            events=[
                event("welcome", 0, seat=0, last_sequence=0),
                event("welcome", 0, 2, seat=1, last_sequence=0),
                answer(1, 1, "Build", 10), answer(2, 2, "Build", 11), answer(3, 3, "Sell", 11),
                answer(4, 4, "Build", 12, durable=False),
                self.returned, self.repeat, self.others_build, self.left, leave(2, [12]),
            ],
            load_problems={}, writes=[write("a", 1), write("a", 1), write("b", 2)], stored=[],
            results=[self.result], recoveries={"exact": 1, "reapplied": 0}, replays={"m": ""})

    def expect(self, **complaints):
        """These checks fail with these words, and no other does."""
        found = {name: each for name, each in violations_in(self.evidence).items() if each}
        self.assertEqual(set(found), set(complaints), found)
        for name, words in complaints.items():
            self.assertIn(words, "\n".join(found[name]))

    def test_a_sound_run_passes_though_a_command_that_was_not_durable_is_lost(self):
        self.expect()

    def test_a_forgotten_sequence(self):
        self.returned["last_sequence"] = 2
        self.expect(sequences_survive="command 3 was durable")

    def test_a_repeated_command_that_ran_again(self):
        self.repeat["tick"] = 243
        self.expect(answers_repeat="command 2 got")

    def test_a_repeated_command_whose_answer_is_forgotten(self):
        self.repeat["refusal"] = "Stale"
        self.expect(answers_repeat="Stale")

    def test_a_durable_structure_that_is_gone(self):
        self.left["structures"] = []
        self.expect(structures_stand_once="10 was built durably")

    def test_a_durable_sale_that_was_undone(self):
        self.left["structures"] = [10, 11]
        self.expect(structures_stand_once="11 was sold durably")

    def test_a_structure_that_was_built_twice(self):
        self.left["structures"] = [10, 13]
        self.expect(structures_stand_once="13 stands")

    def test_a_result_with_too_few_or_too_many_builds(self):
        for count in (1, 4):
            self.result["players"][0]["stats"]["built"] = count
            self.expect(results_count_each_build_once=f"the result counts {count}")

    def test_an_inexact_recovery(self):
        self.evidence.recoveries["reapplied"] = 1
        self.expect(recoveries_are_exact="reapplied")

    def test_a_replay_that_differs_or_was_not_looked_at(self):
        self.evidence.replays["m"] = "another hash at tick 60"
        self.expect(replays_verify="another hash")
        self.evidence.replays.clear()
        self.expect(replays_verify="not verified")

    def test_a_write_that_goes_back_in_epoch(self):
        self.evidence.writes.append(write("a", 1))
        self.expect(writes_are_fenced="after a write in epoch 2")

    def test_a_write_after_the_match_was_claimed(self):
        self.evidence.writes[1]["current_epoch"] = 2
        self.expect(writes_are_fenced="the match was in epoch 2")

    def test_two_writers_in_one_epoch(self):
        self.evidence.writes.append(write("a", 2))
        self.expect(writes_are_fenced="as b had")

    def test_a_durable_answer_from_an_owner_that_is_behind(self):
        self.others_build["tick"] = 80
        self.expect(clients_see_one_match="sent after tick 90")

    def test_two_owners_that_give_out_one_id(self):
        self.evidence.events[5]["durable"] = True
        self.returned["last_sequence"] = 4
        self.left["structures"] = [10, 12]
        self.result["players"][0]["stats"]["built"] = 3
        self.expect(clients_see_one_match="each given the id 12")

    def test_a_result_that_is_recorded_twice(self):
        self.evidence.results.append(self.result)
        self.expect(results_are_recorded_once="has 2 results")

    def test_a_result_that_is_missing(self):
        self.evidence.results.clear()
        self.evidence.stored.append({"id": "m", "set_aside": None})
        self.expect(results_are_recorded_once="has 0 results")

    def test_a_result_that_the_players_did_not_see(self):
        self.result["ending"] = "lost"
        self.expect(results_are_recorded_once="but players saw")

    def test_a_match_that_is_gone_or_set_aside(self):
        self.evidence.events.append({**event("welcome", 21, seat=0, last_sequence=0), "match": "n"})
        self.expect(matches_survive="match n")
        self.evidence.stored.append({"id": "n", "set_aside": "noon"})
        self.expect(matches_survive="match n")
        self.evidence.stored[0]["set_aside"] = None
        self.expect()

    def test_a_player_who_cannot_return(self):
        self.evidence.events.append(event("give_up", 21, why="no such match"))
        self.expect(players_return="no such match")

    def test_a_player_who_is_thrown_out(self):
        self.evidence.load_problems["Replaced"] = 1
        self.expect(players_return="Replaced")

    def test_a_run_in_which_nothing_happened(self):
        self.evidence = Evidence([], {}, [], [], [], {}, {})
        self.expect(evidence_suffices="no durable commands")

    def test_every_check_is_made_to_fail_above(self):
        with open(__file__, encoding="utf-8") as file:
            source = file.read()
        self.assertEqual([name for name in CHECKS if f"self.expect({name}=" not in source], [])


if __name__ == "__main__":
    unittest.main()
