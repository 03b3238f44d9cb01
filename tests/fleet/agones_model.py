"""How Agones 1.56 allocates from a fleet and scales it down, given our manifests.

Written from a reading of its packages gameserversets, fleetautoscalers and gameserverallocations.
Every server has started, and one with no match is Ready.
"""

from dataclasses import dataclass
from typing import Any

Spec = dict[str, Any]


@dataclass(eq=False)
class Server:
    node: str
    matches: int
    capacity: int = 100

    @property
    def free(self) -> int:
        return max(self.capacity - self.matches, 0)


def priority(spec: Spec, server: Server) -> list[int]:
    """A priority compares the rooms that are free, not those that are taken."""
    return [
        -server.free if each["order"] == "Descending" else server.free
        for each in spec.get("priorities", [])
        if (each["type"], each["key"]) == ("Counter", "rooms")
    ]


def is_packed(spec: Spec) -> bool:
    return bool(spec.get("scheduling", "Packed") == "Packed")


def removal_order(fleet: Spec, servers: list[Server]) -> list[Server]:
    def key(server: Server) -> tuple[Any, ...]:
        pods = sum(each.node == server.node for each in servers)
        by_node = (pods, server.node) if is_packed(fleet) else ()
        return (*by_node, priority(fleet, server))

    return sorted(servers, key=key)


def scale_down(
    fleet: Spec, policy: Spec, servers: list[Server]
) -> tuple[list[Server], list[Server]]:
    """Returns the servers that are deleted, and those that are retired."""
    order = removal_order(fleet, servers)
    # The autoscaler counts how many can go, whatever their state.
    surplus = 0
    while (
        sum(each.free for each in order[surplus + 1 :]) >= policy["bufferSize"]
        and sum(each.capacity for each in order[surplus + 1 :]) >= policy["minCapacity"]
    ):
        surplus += 1
    # The controller is told only that number. It deletes Ready servers, and labels the remainder.
    deleted = [each for each in order if each.matches == 0][:surplus]
    overflow = surplus - len(deleted) - sum(each.capacity == 0 for each in order)
    allocated = [each for each in order if each.matches > 0 and each.capacity > 0]
    return deleted, allocated[: max(overflow, 0)]


def allocate(allocation: Spec, servers: list[Server]) -> Server:
    def key(server: Server) -> tuple[Any, ...]:
        on_node = [each for each in servers if each.node == server.node]
        allocated = sum(each.matches > 0 for each in on_node)
        by_node = (-allocated, allocated - len(on_node)) if is_packed(allocation) else ()
        return (*by_node, priority(allocation, server))

    return next(
        server
        for selector in allocation["selectors"]
        for server in sorted(servers, key=key)
        if selector["gameServerState"] == ("Allocated" if server.matches > 0 else "Ready")
        and server.free >= selector["counters"]["rooms"]["minAvailable"]
    )
