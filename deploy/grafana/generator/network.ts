// What clients are sent, how their connections fare, and why they are refused or leave.
import type { Page } from "./frame";
import { chart, heat } from "./panels";
import { COMMAND, COMMAND_LIMIT_S, COMMAND_PHASE, ROUND_TRIP, ROUND_TRIP_LIMIT_S } from "./queries";
import { breakdown, named, percentiles, perSecond, quantile, series, total } from "./queries";

const SENT = perSecond("redoubt_sent_bytes_total");
const SNAPSHOT_SIZE = "redoubt_snapshot_size_bytes";

const players = [
  chart({
    title: "Clients",
    description: "Players and spectators. The congested ones read too slowly, and miss frames.",
    unit: "short",
    queries: [
      named("connected", total("redoubt_clients")),
      named("congested", total("redoubt_congested_clients")),
    ],
  }),
  chart({
    title: "Commands and snapshots",
    description: "Commands answered, and snapshots sent: 15 a second to a client that keeps up.",
    unit: "cps",
    queries: [
      named("commands", perSecond("redoubt_commands_total")),
      named("snapshots", perSecond(`${SNAPSHOT_SIZE}_count`)),
    ],
  }),
  chart({
    title: "Sent",
    description: "WebSocket payload, in all and to the mean client.",
    unit: "Bps",
    queries: [
      named("all", SENT),
      named("each client", `${SENT} / clamp_min(${total("redoubt_clients")}, 1)`),
    ],
  }),
];

const connections = [
  chart({
    title: "Round trip",
    description: "From a WebSocket ping to its pong. It includes the wait behind queued frames.",
    unit: "s",
    limit: ROUND_TRIP_LIMIT_S,
    queries: percentiles(ROUND_TRIP),
  }),
  heat({
    title: "Round trips",
    description: "Every ping. Clients on a poor network show as a band of their own.",
    unit: "s",
    histogram: ROUND_TRIP,
  }),
];

const commands = [
  chart({
    title: "Command time",
    description: "From a command's arrival until its answer is written. Players add a round trip.",
    unit: "s",
    limit: COMMAND_LIMIT_S,
    queries: percentiles(COMMAND),
  }),
  chart({
    title: "Command phases, p99",
    description: "Shows the phase behind rare slow commands, which a mean hides.",
    unit: "s",
    queries: [named("{{phase}}", quantile(0.99, COMMAND_PHASE, "phase"))],
  }),
];

const frames = [
  chart({
    title: "Snapshot size",
    description: "Of one snapshot to one client. It grows with the enemies in that client's view.",
    unit: "bytes",
    queries: percentiles(SNAPSHOT_SIZE),
  }),
  chart({
    title: "Send queues",
    description: "What waits for the sockets. One long queue is a slow client; many are the link.",
    unit: "bytes",
    queries: [
      named("all", total("redoubt_send_queue_bytes")),
      named("longest", `max(${series("redoubt_send_queue_longest_bytes")})`),
    ],
  }),
];

const rebuffs = [
  chart({
    title: "Disconnects",
    description: "By reason. `closed` and `lost` are the client's doing; the others the server's.",
    unit: "cps",
    queries: breakdown("redoubt_disconnects_total", "reason"),
  }),
  chart({
    title: "Commands refused",
    description: "By reason. Most are ordinary play, such as building where something stands.",
    unit: "cps",
    queries: breakdown("redoubt_commands_refused_total", "reason"),
  }),
];

const gate = [
  chart({
    title: "Limits hit",
    description: "By limit. `clients`, `connections` and `matches` mean that the server is full.",
    unit: "cps",
    queries: breakdown("redoubt_limit_hits_total", "limit"),
  }),
  chart({
    title: "Access denied",
    description: "Callers with a wrong origin, password or ticket.",
    unit: "cps",
    queries: [named("{{reason}}", perSecond("redoubt_access_denied_total", "reason"))],
  }),
];

export const network: Page = {
  name: "network",
  title: "network and players",
  description: "What clients are sent, how their connections fare, and why they leave.",
  rows: [players, connections, commands, frames, rebuffs, gate],
};
