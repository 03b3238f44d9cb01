// Reads a WebSocket frame into the plain data of messages.ts.
import { ByteBuffer } from "flatbuffers";
import * as wire from "../../generated/messages_generated";
import { ServerMessage } from "../../generated/redoubt/wire/server-message";
import type { Point } from "../replication/types";
import type * as plain from "./messages";

/** Gives null for a kind of message that only a later client knows. Throws on a broken one. */
export function decode(bytes: Uint8Array): plain.ServerMessage | null {
  const message = ServerMessage.getRootAsServerMessage(new ByteBuffer(bytes));
  const body = <Table>(table: Table) => present(message.body(table) as Table | null, "body");
  switch (message.bodyType()) {
    case wire.ServerBody.Welcome:
      return welcome(body(new wire.Welcome()));
    case wire.ServerBody.Answer:
      return answer(body(new wire.Answer()));
    case wire.ServerBody.Roster:
      return roster(body(new wire.Roster()));
    case wire.ServerBody.Snapshot:
      return snapshot(body(new wire.Snapshot()));
    case wire.ServerBody.Goodbye:
      return goodbye(body(new wire.Goodbye()));
    default:
      return null;
  }
}

function present<T>(value: T | null, name: string): T {
  if (value === null) throw new Error(`The server's message has no ${name}.`);
  return value;
}

function list<T>(length: number, at: (index: number) => T | null): T[] {
  return Array.from({ length }, (_, index) => present(at(index), "list item"));
}

function point(vector: wire.Vec3 | null): Point {
  const known = present(vector, "position");
  return { x: known.x(), y: known.y(), z: known.z() };
}

function heightGrid(grid: wire.HeightGrid | null): plain.HeightGrid | null {
  const heightsM = grid?.heightsMArray();
  if (!grid || !heightsM?.length) return null;
  return { columns: grid.columns(), rows: grid.rows(), spacingM: grid.spacingM(), heightsM };
}

function triangleMesh(map: wire.MapInfo): plain.TriangleMesh | null {
  const indices = map.meshIndicesArray();
  if (!indices?.length) return null;
  const vertices = new Float32Array(map.meshVerticesLength() * 3);
  const vertex = new wire.Vec3();
  for (let i = 0; i < vertices.length; i += 3) {
    map.meshVertices(i / 3, vertex);
    vertices[i] = vertex.x();
    vertices[i + 1] = vertex.y();
    vertices[i + 2] = vertex.z();
  }
  return { vertices, indices };
}

function gameMap(map: wire.MapInfo): plain.GameMap {
  return {
    name: map.name() ?? "",
    sizeX: map.sizeXM(),
    sizeZ: map.sizeZM(),
    ground: heightGrid(map.ground()),
    mesh: triangleMesh(map),
    blocks: list(map.blocksLength(), (i) => map.blocks(i)).map((box) => ({
      min: point(box.min()),
      max: point(box.max()),
    })),
    base: point(map.base()),
    baseRadiusM: map.baseRadiusM(),
    spawns: list(map.spawnsLength(), (i) => point(map.spawns(i))),
    spawnRadiusM: map.spawnRadiusM(),
    cellM: map.cellM(),
  };
}

function rules(info: wire.RulesInfo): plain.Rules {
  return {
    durationS: info.durationS(),
    baseHealth: info.baseHealth(),
    waveStartsS: list(info.waveStartsSLength(), (i) => info.waveStartsS(i)),
    structures: list(info.structuresLength(), (i) => info.structures(i)).map((kind) => ({
      name: kind.name() ?? "",
      cost: kind.cost(),
      heightM: kind.heightM(),
      weapon: kind.weapon(),
      damage: kind.damage(),
      rangeM: kind.rangeM(),
      minRangeM: kind.minRangeM(),
      reloadS: kind.reloadS(),
      blastRadiusM: kind.blastRadiusM(),
    })),
  };
}

function welcome(table: wire.Welcome): plain.Welcome {
  return {
    type: "welcome",
    matchId: table.matchId() ?? "",
    player: table.player(),
    ticksPerSecond: table.ticksPerSecond(),
    inviteUrl: table.inviteUrl() ?? "",
    map: gameMap(present(table.map(), "map")),
    rules: rules(present(table.rules(), "rules")),
  };
}

function answer(table: wire.Answer): plain.Answer {
  return {
    type: "answer",
    sequence: table.sequence(),
    tick: table.tick(),
    accepted: table.refusal() === wire.Refusal.Accepted,
    reason: table.reason() ?? "",
    structure: table.structure(),
  };
}

function roster(table: wire.Roster): plain.Roster {
  return {
    type: "roster",
    seats: list(table.seatsLength(), (i) => table.seats(i)).map((seat) => ({
      player: seat.player(),
      name: seat.name() ?? "",
      connected: seat.connected(),
    })),
    spectators: table.spectators(),
  };
}

function snapshot(table: wire.Snapshot): plain.Snapshot {
  return {
    type: "snapshot",
    tick: table.tick(),
    phase: table.phase(),
    elapsedTicks: table.elapsedTicks(),
    wave: table.wave(),
    baseHealth: table.baseHealth(),
    enemiesAlive: table.enemiesAlive(),
    scores: list(table.scoresLength(), (i) => table.scores(i)).map((score) => ({
      credits: score.credits(),
      kills: score.kills(),
    })),
    allStructures: table.allStructures(),
    structures: list(table.structuresLength(), (i) => table.structures(i)).map((structure) => ({
      id: structure.id(),
      cellX: structure.cellX(),
      cellZ: structure.cellZ(),
      y: structure.y(),
      kind: structure.kind(),
      owner: structure.owner(),
      health: structure.health() / 255,
    })),
    structuresRemoved: list(table.structuresRemovedLength(), (i) => table.structuresRemoved(i)),
    regions: table.regionsArray(),
  };
}

function goodbye(table: wire.Goodbye): plain.Goodbye {
  return { type: "goodbye", reason: table.reason(), message: table.message() ?? "" };
}
