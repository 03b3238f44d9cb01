// Reads a WebSocket frame into the plain data of messages.ts.
import * as wire from "../generated/messages_generated";
import { DEFAULT_GAME } from "./messages";
import type * as plain from "./messages";
import { bodyOf, list, point, present, rootOf } from "./read";

/** Gives null for a kind of message that only a later client knows. Throws on a broken one. */
export function decode(bytes: Uint8Array): plain.ServerMessage | null {
  const message = rootOf(bytes);
  const body = <Table>(table: Table) => bodyOf(message, table);
  switch (message.bodyType()) {
    case wire.ServerBody.Welcome:
      return welcome(body(new wire.Welcome()), bytes);
    case wire.ServerBody.Answer:
      return answer(body(new wire.Answer()));
    case wire.ServerBody.Roster:
      return roster(body(new wire.Roster()));
    case wire.ServerBody.Snapshot:
      return snapshot(body(new wire.Snapshot()), bytes);
    case wire.ServerBody.Goodbye:
      return goodbye(body(new wire.Goodbye()));
    case wire.ServerBody.Notice:
      return notice(body(new wire.Notice()));
    case wire.ServerBody.Survey:
      return survey(body(new wire.Survey()), bytes);
    case wire.ServerBody.Diagnostics:
      return diagnostics(body(new wire.Diagnostics()));
    case wire.ServerBody.Echo:
      return { type: "echo", token: body(new wire.Echo()).token() };
    case wire.ServerBody.SeatState:
      return seatState(body(new wire.SeatState()));
    default:
      return null;
  }
}

function block(box: wire.Box): plain.Block {
  return { min: point(box.min()), max: point(box.max()) };
}

function coordinates(length: number, at: (index: number, out: wire.Vec3) => unknown): Float32Array {
  const packed = new Float32Array(length * 3);
  const vertex = new wire.Vec3();
  for (let i = 0; i < packed.length; i += 3) {
    at(i / 3, vertex);
    packed[i] = vertex.x();
    packed[i + 1] = vertex.y();
    packed[i + 2] = vertex.z();
  }
  return packed;
}

function heightGrid(grid: wire.HeightGrid | null): plain.HeightGrid | null {
  const heightsM = grid?.heightsMArray();
  if (!grid || !heightsM?.length) return null;
  return { columns: grid.columns(), rows: grid.rows(), spacingM: grid.spacingM(), heightsM };
}

function triangleMesh(map: wire.MapInfo): plain.TriangleMesh | null {
  const indices = map.meshIndicesArray();
  if (!indices?.length) return null;
  const vertices = coordinates(map.meshVerticesLength(), (i, out) => map.meshVertices(i, out));
  return { vertices, indices };
}

function gameMap(map: wire.MapInfo): plain.GameMap {
  return {
    name: map.name() ?? "",
    sizeX: map.sizeXM(),
    sizeZ: map.sizeZM(),
    ground: heightGrid(map.ground()),
    mesh: triangleMesh(map),
    blocks: list(map.blocksLength(), (i) => map.blocks(i)).map(block),
    base: map.base() ? point(map.base()) : { x: 0, y: 0, z: 0 },
    baseRadiusM: map.baseRadiusM(),
    spawns: list(map.spawnsLength(), (i) => point(map.spawns(i))),
    spawnRadiusM: map.spawnRadiusM(),
    cellM: map.cellM(),
    regionM: map.regionM(),
    noBuild: list(map.noBuildLength(), (i) => map.noBuild(i)).map(block),
    props: list(map.propsLength(), (i) => map.props(i)).map((prop) => ({
      model: prop.model() ?? "",
      at: point(prop.at()),
      turnDegrees: prop.turnDegrees(),
      scale: prop.scale(),
    })),
    theme: map.theme() ?? "",
  };
}

function welcome(table: wire.Welcome, bytes: Uint8Array): plain.Welcome {
  const game = table.game() ?? "";
  return {
    type: "welcome",
    game: game || DEFAULT_GAME,
    matchId: table.matchId() ?? "",
    player: table.player(),
    ticksPerSecond: table.ticksPerSecond(),
    ticksPerSnapshot: table.ticksPerSnapshot(),
    inviteUrl: table.inviteUrl() ?? "",
    map: gameMap(present(table.map(), "map")),
    seats: table.seats(),

    token: table.token() ?? "",
    lastSequence: table.lastSequence(),
    ...payload(table, bytes),
  };
}

function answer(table: wire.Answer): plain.Answer {
  return {
    type: "answer",
    sequence: table.sequence(),
    tick: table.tick(),
    accepted: table.refusal() === wire.Refusal.Accepted,
    tooFast: table.refusal() === wire.Refusal.TooFast,
    reason: table.reason() ?? "",
    structure: table.structure(),
    durable: table.durable(),
  };
}

function ballot(table: wire.Ballot | null): plain.Ballot | null {
  if (!table) return null;
  return {
    motion: table.motion(),
    player: table.player(),
    yes: Array.from(table.yesArray() ?? []),
    no: Array.from(table.noArray() ?? []),
    needed: table.needed(),
    secondsLeft: table.secondsLeft(),
  };
}

function participant(table: wire.Participant): plain.Participant {
  return {
    id: table.id(),
    name: table.name() ?? "",
    colour: table.colour(),
    left: table.left(),
    stats: new Map(stats(table)),
  };
}

/** Older servers and replays have no `stats`, only the fields that repeat some of them. */
function stats(table: wire.Participant): [string, number][] {
  const listed = list(table.statsLength(), (i) => table.stats(i));
  const figures = table.figures();
  if (listed.length > 0 || !figures) {
    return listed.map((stat) => [stat.name() ?? "", Number(stat.value())]);
  }
  const names = ["built", "earned", "spent", "given"] as const;
  return [
    ["kills", table.kills()],
    ...names.map((name): [string, number] => [name, figures[name]()]),
  ];
}

function payload(table: { dataArray(): Uint8Array | null }, bytes: Uint8Array): plain.GamePayload {
  return { data: table.dataArray() ?? new Uint8Array(), bytes };
}

function snapshot(table: wire.Snapshot, bytes: Uint8Array): plain.Snapshot {
  return {
    type: "snapshot",
    tick: table.tick(),
    phase: table.phase(),
    elapsedTicks: table.elapsedTicks(),
    regions: table.regionsArray(),
    ...payload(table, bytes),
  };
}

function seatState(table: wire.SeatState): plain.SeatState {
  const lead = table.inputLead();
  return {
    type: "seatState",
    tick: table.tick(),
    data: table.dataArray() ?? new Uint8Array(),
    timing: lead === null ? null : { tick: table.inputTick(), lead },
  };
}

function survey(table: wire.Survey, bytes: Uint8Array): plain.Survey {
  return {
    type: "survey",
    sequence: table.sequence(),
    reason: table.reason() ?? "",
    ...payload(table, bytes),
  };
}

function roster(table: wire.Roster): plain.Roster {
  return {
    type: "roster",
    seats: list(table.seatsLength(), (i) => table.seats(i)).map((seat) => ({
      player: seat.player(),
      name: seat.name() ?? "",
      connected: seat.connected(),
      colour: seat.colour(),
      ready: seat.ready(),
      participant: seat.participant(),
      nameFixed: seat.nameFixed(),
    })),
    spectators: table.spectators(),
    paused: table.paused(),
    ballot: ballot(table.ballot()),
    rematchId: table.rematchId() ?? "",
    host: table.host(),
    locked: table.locked(),
    anyoneMayStart: table.anyoneMayStart(),
    participants: list(table.participantsLength(), (i) => table.participants(i)).map(participant),
  };
}

function notice(table: wire.Notice): plain.Notice {
  return {
    type: "notice",
    kind: table.kind(),
    player: table.player(),
    name: table.name() ?? "",
    text: table.text() ?? "",
    at: table.at() && point(table.at()),
    earlier: table.earlier(),
    stopsInS: table.stopsInS() < 0 ? null : table.stopsInS(),
  };
}

function diagnostics(table: wire.Diagnostics): plain.Diagnostics {
  return {
    type: "diagnostics",
    tickMs: table.tickMs(),
    stages: list(table.stagesLength(), (i) => table.stages(i)).map((stage) => ({
      name: stage.name() ?? "",
      ms: stage.ms(),
    })),
    navmesh: coordinates(table.navmeshLength(), (i, out) => table.navmesh(i, out)),
  };
}

function goodbye(table: wire.Goodbye): plain.Goodbye {
  return { type: "goodbye", reason: table.reason(), message: table.message() ?? "" };
}
