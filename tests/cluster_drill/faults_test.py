"""The drill's instruments: its schedule, its proxy, its clock for waits, and its triggers."""

import json
import socket
import tempfile
import unittest
from contextlib import closing
from itertools import pairwise
from pathlib import Path

from checks import Evidence, writes_are_fenced
from faults import schedule
from history import History
from postgres import Postgres
from process_tree import children_of, is_running
from processes import PATIENCE_S, ROOT
from tcp_proxy import TcpProxy


class Schedule(unittest.TestCase):
    def test_any_seed_has_every_kind_and_never_one_victim_twice_running(self):
        for seed in range(50):
            faults = schedule(4 + seed, seed, 3)
            self.assertEqual(faults, schedule(4 + seed, seed, 3))
            self.assertNotEqual(faults, schedule(4 + seed, seed + 1, 3))
            *single, database, one, two, three = faults
            self.assertEqual(len(single), 4 + seed)
            self.assertEqual({each.kind for each in single}, {"kill", "freeze", "cut", "reset"})
            self.assertTrue(all(a.victim != b.victim for a, b in pairwise(single)))
            self.assertEqual(database.kind, "database")
            self.assertEqual({(each.kind, each.victim) for each in (one, two, three)},
                             {("replace", victim) for victim in range(3)})


class Waits(unittest.TestCase):
    def test_a_wait_counts_in_full_for_the_time_in_which_it_ended(self):
        def line(name, at, since):
            return json.dumps({"event": name, "at": at, "since": since, "match": "m", "client": 1})

        with tempfile.TemporaryDirectory() as folder:
            history = History(Path(folder, "history"))
            text = f"{line('stall', 9.2, 9)}\n{line('resume', 13, 9)}\n"
            history.path.write_text(text[:-9], encoding="utf-8")
            history.read()
            self.assertEqual(history.stalled, {("m", 1): 9})
            history.path.write_text(text, encoding="utf-8")
            history.read()
        self.assertEqual(history.stalled, {})
        self.assertEqual(history.waits_between(10, 20), {("m", 1): 4})
        self.assertEqual(history.waits_between(0, 10), {})


class Proxy(unittest.TestCase):
    def setUp(self):
        self.listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        self.listener.settimeout(PATIENCE_S)
        self.proxy = self.enterContext(closing(TcpProxy(self.listener.getsockname()[1])))

    def connect(self):
        near = socket.create_connection(("127.0.0.1", self.proxy.port), PATIENCE_S)
        far = self.listener.accept()[0]
        far.settimeout(PATIENCE_S)
        self.enterContext(near), self.enterContext(far)
        far.sendall(b"hello")
        self.assertEqual(near.recv(9), b"hello")
        return near, far

    def test_a_stall_holds_back_bytes_and_the_close_until_it_ends(self):
        near, far = self.connect()
        self.proxy.stall()
        near.sendall(b"late")
        near.close()
        far.settimeout(0.2)
        self.assertRaises(TimeoutError, far.recv, 9)
        far.settimeout(PATIENCE_S)
        self.proxy.restore()
        self.assertEqual((far.recv(9), far.recv(9)), (b"late", b""))

    def test_a_reset_reaches_both_ends_and_new_connections(self):
        near, far = self.connect()
        self.proxy.reset()
        self.assertRaises(ConnectionResetError, near.recv, 9)
        self.assertRaises(ConnectionResetError, far.recv, 9)
        with self.assertRaises(ConnectionResetError):
            with socket.create_connection(("127.0.0.1", self.proxy.port), PATIENCE_S) as another:
                another.recv(9)
        self.proxy.restore()
        self.connect()


class Database(unittest.TestCase):
    def test_an_unfenced_write_is_on_record_even_after_a_kill(self):
        with Postgres() as postgres:
            schema = (ROOT / "server/sql/migrations/0001_matches.sql").read_text(encoding="utf-8")
            postgres.run(f"CREATE SCHEMA redoubt; SET search_path = redoubt; {schema}")
            postgres.run((ROOT / "loadtest/cluster/owners.sql").read_text(encoding="utf-8"))
            postgres.run("""
                SET search_path = redoubt;
                INSERT INTO maps VALUES (1, '');
                INSERT INTO matches (id, epoch, origin, map, opener) VALUES ('m', 1, '', 1, '');
                SET application_name = old;
                INSERT INTO journals VALUES ('m', 0, 0, 1, '');
                UPDATE matches SET epoch = 2;
                SET application_name = new;
                INSERT INTO journals VALUES ('m', 0, 1, 2, '');
                SET application_name = old;
                INSERT INTO journals VALUES ('m', 0, 2, 1, '');
                INSERT INTO checkpoints VALUES ('m', 30, '');""")
            processes = [postgres.process.pid, *children_of(postgres.process.pid)]
            with postgres.killed():
                self.assertRaises(OSError, postgres.run, "SELECT 1")
            self.assertFalse(any(map(is_running, processes)))
            writes = postgres.rows("SELECT * FROM drill.writes ORDER BY number")
        found = list(writes_are_fenced(Evidence([], {}, writes, [], [], {}, {})))
        self.assertEqual([each.rpartition(", ")[2] for each in found], [
            "but the match was in epoch 2", "after a write in epoch 2", "as new had"])


if __name__ == "__main__":
    unittest.main()
