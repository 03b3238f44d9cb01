"""What no API server would check of deploy/kubernetes: that it is safe, and fits together."""

import os
import re
import subprocess
import unittest
from itertools import product
from pathlib import Path
from tempfile import NamedTemporaryFile

import yaml
from agones_model import Server, allocate, scale_down
from stack import DEPLOY

FOLDER = DEPLOY / "kubernetes"
FILES = sorted(path for path in FOLDER.rglob("*") if path.is_file())
MANIFESTS = [path for path in FILES if path.suffix == ".yaml"]
OBJECTS = [each for path in MANIFESTS for each in yaml.safe_load_all(path.read_bytes())]


def of_kind(kind):
    return [each for each in OBJECTS if each["kind"] == kind]


def values_of(key, tree):
    """Wherever in the tree the key is."""
    if isinstance(tree, dict):
        if key in tree:
            yield tree[key]
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from values_of(key, branch)


(FLEET,) = of_kind("Fleet")
GAME_SERVER = FLEET["spec"]["template"]["spec"]
POD = GAME_SERVER["template"]
(CONTAINER,) = POD["spec"]["containers"]
# The one with no value is the pod's address.
VARIABLES = {each["name"]: each.get("value", "10.1.2.3") for each in CONTAINER["env"]}
PLAY, OPS, LINK = (
    int(VARIABLES[f"REDOUBT_{name}LISTEN"].split(":")[1]) for name in ("", "OPS_", "CLUSTER_")
)
(DATABASE,) = of_kind("StatefulSet")
(POSTGRES,) = DATABASE["spec"]["template"]["spec"]["containers"]


def pods_named(name):
    return {"matchLabels": {"app.kubernetes.io/name": name}}


def assert_callers(test, name, *callers_and_ports):
    policies = [each["spec"] for each in of_kind("NetworkPolicy")]
    (policy,) = (each for each in policies if each["podSelector"] == pods_named(name))
    expected = [
        {"from": [{"podSelector": pods_named(caller)}], "ports": [{"port": port}]}
        for caller, port in callers_and_ports
    ]
    test.assertEqual(policy["ingress"], expected)


class Safety(unittest.TestCase):
    def test_nothing_is_bound_on_a_node(self):
        for key in ("hostPort", "hostNetwork", "nodePort", "externalIPs"):
            self.assertEqual(list(values_of(key, OBJECTS)), [], key)
        ports = [(port["containerPort"], port["portPolicy"]) for port in GAME_SERVER["ports"]]
        self.assertEqual(ports, [(PLAY, "None")])

    def test_only_the_gateway_is_published_and_no_service_has_a_private_port(self):
        services = of_kind("Service")
        published = [each["metadata"]["name"] for each in services if "type" in each["spec"]]
        self.assertEqual(published, ["gateway"])
        self.assertEqual([e["kind"] for e in OBJECTS if re.search("Ingress|Route", e["kind"])], [])
        for key in ("port", "targetPort"):
            self.assertTrue({OPS, "ops", LINK, "link"}.isdisjoint(values_of(key, services)))

    def test_the_gateway_knows_only_the_play_port(self):
        self.assertIn(f':{PLAY}"', (FOLDER / "gateway.yaml").read_text(encoding="utf-8"))
        for name in ("gateway.yaml", "Caddyfile"):
            self.assertNotIn(str(OPS), (FOLDER / name).read_text(encoding="utf-8"))

    def test_each_port_of_a_server_has_one_caller(self):
        self.assertEqual(POD["metadata"]["labels"]["app.kubernetes.io/name"], "redoubt")
        assert_callers(self, "redoubt", ("gateway", PLAY), ("prometheus", OPS), ("redoubt", LINK))

    def test_only_the_servers_reach_the_database_and_no_file_has_its_password(self):
        assert_callers(self, "postgres", ("redoubt", 5432))
        (password,) = (each for each in POSTGRES["env"] if "PASSWORD" in each["name"])
        self.assertEqual(list(password["valueFrom"]), ["secretKeyRef"])
        self.assertEqual(of_kind("Secret") + list(values_of("secretGenerator", OBJECTS)), [])

    def test_no_file_allows_load_tests(self):
        for path in FILES:
            text = path.read_text(encoding="utf-8")
            self.assertNotRegex(text, r"(?i)allow.load.test|load.test.token", path)

    def test_compose_publishes_no_ops_port_and_leaves_load_tests_off(self):
        services = yaml.safe_load((DEPLOY / "compose.yaml").read_bytes())["services"]
        self.assertNotIn(str(OPS), str(list(values_of("ports", services))))
        self.assertIsNone(services["redoubt"]["environment"]["REDOUBT_ALLOW_LOAD_TEST"])


class Fit(unittest.TestCase):
    def test_the_server_knows_every_variable_and_accepts_its_value(self):
        with NamedTemporaryFile("w") as secret:
            print("x" * 32, file=secret, flush=True)
            files = ("REDOUBT_TICKET_SECRET_FILE", "REDOUBT_DATABASE_URL_FILE")
            self.assertLessEqual(set(files), set(VARIABLES))
            variables = VARIABLES | dict.fromkeys(files, secret.name)
            variables["REDOUBT_DATA_DIR"] = secret.name + ".absent"
            program = Path(os.environ["REDOUBT_BIN"]) / "redoubt"
            command = [program, "config", "check", DEPLOY / "redoubt.toml"]
            settings = subprocess.check_output(command, env=variables, text=True)
        self.assertEqual(set(re.findall(r"# (REDOUBT_\w+)", settings)), set(VARIABLES))

    def test_a_drain_ends_before_the_pod_is_killed(self):
        grace_s = POD["spec"]["terminationGracePeriodSeconds"]
        self.assertLessEqual(int(VARIABLES["REDOUBT_DRAIN_SECONDS"]) + 30, grace_s)

    def test_the_one_address_has_only_servers_that_are_ready(self):
        (service,) = (e["spec"] for e in of_kind("Service") if e["metadata"]["name"] == "play")
        self.assertEqual(service["selector"], POD["metadata"]["labels"])
        self.assertIn(f"play:{PLAY}", (FOLDER / "Caddyfile").read_text(encoding="utf-8"))
        self.assertEqual(CONTAINER["readinessProbe"]["httpGet"], {"path": "/readyz", "port": "ops"})
        self.assertEqual(list(values_of("publishNotReadyAddresses", OBJECTS)), [])

    def test_the_database_outlives_its_pod(self):
        (claim,) = DATABASE["spec"]["volumeClaimTemplates"]
        (mount,) = (e for e in POSTGRES["volumeMounts"] if e["name"] == claim["metadata"]["name"])
        (folder,) = (each["value"] for each in POSTGRES["env"] if each["name"] == "PGDATA")
        self.assertTrue(Path(folder).is_relative_to(mount["mountPath"]))

    def test_the_database_has_connections_for_the_largest_fleet_during_an_update(self):
        rooms = of_kind("FleetAutoscaler")[0]["spec"]["policy"]["counter"]["maxCapacity"]
        servers = 2 * rooms // GAME_SERVER["counters"]["rooms"]["capacity"]
        connections = int(re.search(r"max_connections=(\d+)", str(POSTGRES["args"]))[1])
        self.assertGreater(connections, 10 * servers)

    def test_the_server_can_hold_every_room_that_the_autoscaler_counts_on(self):
        rooms = GAME_SERVER["counters"]["rooms"]["capacity"]
        self.assertLessEqual(rooms, int(VARIABLES["REDOUBT_MAX_MATCHES"]))

    def test_the_autoscaler_has_its_sizes_in_the_order_that_agones_asks_for(self):
        (autoscaler,) = of_kind("FleetAutoscaler")
        counter = autoscaler["spec"]["policy"]["counter"]
        sizes = [counter[name] for name in ("bufferSize", "minCapacity", "maxCapacity")]
        self.assertEqual(sizes, sorted(sizes))

    def test_an_allocation_passes_over_a_server_that_is_full_or_draining(self):
        (allocation,) = of_kind("GameServerAllocation")
        for selector in allocation["spec"]["selectors"]:
            self.assertEqual(selector["counters"], {"rooms": {"minAvailable": 1}})

    def test_kustomize_is_given_every_manifest_and_dashboard(self):
        listed = {FOLDER / "allocation.yaml"}
        for path in [*FOLDER.rglob("kustomization.yaml"), DEPLOY / "grafana/kustomization.yaml"]:
            listed.add(path)
            tree = yaml.safe_load(path.read_bytes())
            for names in (*values_of("resources", tree), *values_of("files", tree)):
                listed.update(path.parent / name.split("=")[-1] for name in names)
        self.assertEqual([path for path in listed if not path.exists()], [])
        self.assertEqual({*FILES, *DEPLOY.glob("grafana/dashboards/*")} - listed, set())


class Scaling(unittest.TestCase):
    POLICY = of_kind("FleetAutoscaler")[0]["spec"]["policy"]["counter"]
    ALLOCATION = of_kind("GameServerAllocation")[0]["spec"]

    def scale_downs(self):
        """Of five servers at many loads, with one pod a node and with several."""
        layouts = ("abcde", "aabbc", "aaabb", "aaaaa")
        for nodes, loads in product(layouts, product((0, 10, 60, 100), repeat=5)):
            servers = [Server(*each) for each in zip(nodes, loads)]
            deleted, retired = scale_down(FLEET["spec"], self.POLICY, servers)
            kept = [each for each in servers if each not in deleted + retired]
            yield servers, kept, retired

    def test_scale_down_leaves_the_buffer_free(self):
        for servers, kept, _ in self.scale_downs():
            wanted = min(self.POLICY["bufferSize"], sum(each.free for each in servers))
            self.assertGreaterEqual(sum(each.free for each in kept), wanted, servers)

    def test_scale_down_retires_no_server_that_is_busier_than_one_it_keeps(self):
        for servers, kept, retired in self.scale_downs():
            for server in retired:
                self.assertLessEqual(server.matches, min(each.matches for each in kept), servers)

    def test_full_servers_and_their_one_spare_are_left_alone(self):
        servers = [Server("a", 100), Server("b", 100), Server("c", 100), Server("d", 0)]
        self.assertEqual(scale_down(FLEET["spec"], self.POLICY, servers), ([], []))

    def test_a_second_spare_is_deleted_while_another_server_retires(self):
        servers = [Server("a", 5, capacity=0), Server("b", 100), Server("c", 0), Server("d", 0)]
        self.assertEqual(scale_down(FLEET["spec"], self.POLICY, servers), ([servers[2]], []))

    def test_with_one_pod_a_node_an_allocation_takes_the_fullest_server_with_room(self):
        for loads in product((0, 10, 60, 100), repeat=3):
            servers = [Server(*each) for each in zip("abcd", (*loads, 0))]
            fullest = max(each.matches for each in servers if each.free > 0)
            self.assertEqual(allocate(self.ALLOCATION, servers).matches, fullest, servers)

    def test_an_allocation_lets_the_node_with_the_fewest_servers_empty(self):
        servers = [Server("a", 90), Server("b", 10), Server("b", 60), Server("b", 0)]
        self.assertIs(allocate(self.ALLOCATION, servers), servers[2])

    def test_new_pods_prefer_a_node_that_has_servers(self):
        affinity = POD["spec"]["affinity"]["podAffinity"]
        (preference,) = affinity["preferredDuringSchedulingIgnoredDuringExecution"]
        term = preference["podAffinityTerm"]
        self.assertEqual(term["topologyKey"], "kubernetes.io/hostname")
        self.assertEqual(term["labelSelector"], pods_named("redoubt"))


if __name__ == "__main__":
    unittest.main()
