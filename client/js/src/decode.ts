// Reads a WebSocket frame into the plain data of messages.ts.
import { ByteBuffer } from "flatbuffers";
import * as wire from "../generated/messages_generated";
import { ServerMessage } from "../generated/redoubt/wire/server-message";
import { NONE } from "./messages";
import type * as plain from "./messages";
import type { Point } from "./replication/types";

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
    case wire.ServerBody.Notice:
      return notice(body(new wire.Notice()));
    case wire.ServerBody.Survey:
      return survey(body(new wire.Survey()));
    case wire.ServerBody.Diagnostics:
      return diagnostics(body(new wire.Diagnostics()));
    case wire.ServerBody.Echo:
      return { type: "echo", token: body(new wire.Echo()).token() };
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
    base: point(map.base()),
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

function rules(info: wire.RulesInfo): plain.Rules {
  return {
    name: info.name() ?? "",
    goal: info.goal(),
    difficulty: info.difficulty(),
    refundShare: info.refundShare(),
    enemies: list(info.enemiesLength(), (i) => info.enemies(i)).map((kind) => ({
      name: kind.name() ?? "",
      gait: kind.gait(),
      model: kind.model() ?? "",
      hint: kind.hint() ?? "",
    })),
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
      model: kind.model() ?? "",
      hint: kind.hint() ?? "",
      targets: kind.targets(),
      level: kind.level(),
      upgrade: kind.upgrade() === NONE ? null : kind.upgrade(),
      worth: kind.worth(),
      slow: kind.slow(),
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
    token: table.token() ?? "",
    lastSequence: table.lastSequence(),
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

function figures(struct: wire.Figures): plain.Figures {
  return {
    earned: struct.earned(),
    spent: struct.spent(),
    given: struct.given(),
    built: struct.built(),
  };
}

function participant(table: wire.Participant): plain.Participant {
  const final = table.figures();
  return {
    id: table.id(),
    name: table.name() ?? "",
    colour: table.colour(),
    left: table.left(),
    kills: table.kills(),
    figures: final && figures(final),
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

function snapshot(table: wire.Snapshot): plain.Snapshot {
  const refunds = table.refundsArray();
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
    giftable: list(table.giftableLength(), (i) => table.giftable(i)),
    allStructures: table.allStructures(),
    structures: list(table.structuresLength(), (i) => table.structures(i)).map((structure, i) => ({
      id: structure.id(),
      cellX: structure.cellX(),
      cellZ: structure.cellZ(),
      y: structure.y(),
      kind: structure.kind(),
      owner: structure.owner(),
      health: structure.health() / 255,
      priority: structure.priority(),
      refund: refunds?.[i] ?? 0,
    })),
    structuresRemoved: list(table.structuresRemovedLength(), (i) => table.structuresRemoved(i)),
    regions: table.regionsArray(),
    figures: list(table.figuresLength(), (i) => table.figures(i)).map(figures),
    nextWave: list(table.nextWaveLength(), (i) => table.nextWave(i)).map((group) => ({
      kind: group.kind(),
      count: group.count(),
    })),
    nextWaveTick: table.nextWaveTick(),
    callBonus: table.callBonus() < 0 ? null : table.callBonus(),
    bossHealth: table.bossHealth(),
    waveOverdue: table.waveOverdue(),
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

function survey(table: wire.Survey): plain.Survey {
  return {
    type: "survey",
    sequence: table.sequence(),
    accepted: list(table.acceptedLength(), (i) => table.accepted(i)),
    reason: table.reason() ?? "",
    routes: list(table.routesLength(), (i) => table.routes(i)).map((route) => ({
      points: list(route.pointsLength(), (i) => point(route.points(i))),
      lengthM: route.lengthM(),
    })),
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
