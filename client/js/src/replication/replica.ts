// The client's copy of the agents, bodies and events in view, fed with Snapshot.regions.

import { BitReader, Malformed } from "./bits";
import { readEvents } from "./events";
import {
  CHANNELS,
  DENSITY_SIDE,
  Flag,
  FLOW_MPS_PER_UNIT,
  FLOW_RADIANS_PER_UNIT,
  MAX_CLIENT_ROWS,
  MAX_TABLE_ROWS,
  METRES_PER_UNIT,
  Rate,
  RecordType,
  REGION_M,
  TICKS_PER_SNAPSHOT,
} from "./format";
import { History, IS_BODY } from "./history";
import { normalise, POSE } from "./pose";
import { RecordReader } from "./records";
import { Sampler } from "./sampler";
import { Column, NO_SLOT, Table } from "./table";
import {
  type Agents,
  type Bodies,
  type Density,
  DENSITY_CELL_M,
  type GameEvent,
  type MapShape,
} from "./types";

/** Sample this far behind the newest snapshot: the six ticks of a 5 Hz region, and two for jitter. */
export const INTERPOLATION_TICKS = 8;

/** A snapshot adds nothing to what is this far behind it: the six ticks of a 5 Hz region. */
const SETTLED_TICKS = 6;
/** At 60 Hz. */
const FRAMES_PER_SNAPSHOT = 4;
/** A hidden page takes no events, so only the newest are kept. */
const MAX_WAITING_EVENTS = 8192;
const NO_BYTES = new Uint8Array(0);

interface Region {
  readonly rate: number;
  /** By RecordType. */
  readonly tables: Map<number, Table>;
  /** A byte for each density square. */
  flow?: Uint8Array;
}

export class Replica {
  /** Records that were malformed or failed their checksum. */
  desyncs = 0;

  private readonly columns: number;
  private readonly regionCount: number;
  private readonly regions = new Map<number, Region>();
  private rows = 0;
  private history = new History();
  private readonly events: GameEvent[] = [];
  private readonly agents = new Sampler(false);
  private readonly bodies = new Sampler(true);
  private cells = {
    revision: 0,
    count: 0,
    centre: new Float32Array(0),
    agents: new Float32Array(0),
    velocity: new Float32Array(0),
  };
  private cellsAreStale = false;
  /** The newest snapshot's poses on their way into the history. Each step yields its rows. */
  private recording: Iterator<number> = [].values();
  private readonly bits = new BitReader();
  private readonly pose = new Float32Array(POSE);

  constructor(private readonly map: MapShape) {
    this.columns = Math.max(1, Math.ceil(map.sizeX / REGION_M));
    this.regionCount = this.columns * Math.max(1, Math.ceil(map.sizeZ / REGION_M));
  }

  /** The longest that anything in view now goes without an update. */
  get ticksPerUpdate(): number {
    for (const { rate } of this.regions.values()) if (rate === Rate.slow) return SETTLED_TICKS;
    return TICKS_PER_SNAPSHOT;
  }

  /** Call it for every Snapshot, in order; `regions` is null or empty when none were sent. */
  apply(tick: number, regions: Uint8Array | null): void {
    const records = new RecordReader(regions ?? NO_BYTES, this.regionCount);
    this.record(Infinity);
    this.advanceTo(Math.floor(tick / TICKS_PER_SNAPSHOT), (records.flags & Flag.restart) !== 0);
    try {
      while (records.next()) this.applyOrCount(records, tick);
    } catch (error) {
      this.countDesync(error);
    }
    this.recording = this.recordPoses((records.flags & Flag.beat) !== 0);
    this.events.sort((a, b) => a.tick - b.tick);
    this.events.splice(0, Math.max(0, this.events.length - MAX_WAITING_EVENTS));
  }

  /** Call it every frame. It spreads a snapshot's most costly part over the frames before it is due. */
  workAhead(): void {
    this.record(this.rows / FRAMES_PER_SNAPSHOT);
  }

  /** The agents at a fractional tick. Allocates only when their number outgrows its arrays. */
  agentsAt(tick: number): Agents {
    return this.agents.at(this.historyUpTo(tick), tick / TICKS_PER_SNAPSHOT);
  }

  bodiesAt(tick: number): Bodies {
    return this.bodies.at(this.historyUpTo(tick), tick / TICKS_PER_SNAPSHOT);
  }

  /** What an entity was when last sent. It is known for long enough to show its death. */
  lastSeen(id: number): { kind: number; isBody: boolean } | undefined {
    const look = this.history.lookOf(id);
    return look === undefined
      ? undefined
      : { kind: (look >>> 8) & 255, isBody: (look & IS_BODY) !== 0 };
  }

  density(): Density {
    if (this.cellsAreStale) this.gatherCells();
    this.cellsAreStale = false;
    return this.cells;
  }

  /** Hands over, once each and oldest first, the events up to that tick. */
  takeEvents(tick: number, visit: (event: GameEvent) => void): void {
    let due = 0;
    while (due < this.events.length && this.events[due].tick <= tick) due++;
    if (due > 0) for (const event of this.events.splice(0, due)) visit(event);
  }

  private historyUpTo(tick: number): History {
    if (tick > this.history.now * TICKS_PER_SNAPSHOT - SETTLED_TICKS) this.record(Infinity);
    return this.history;
  }

  private advanceTo(snapshot: number, restart: boolean): void {
    const rewinds = snapshot < this.history.now;
    this.history.now = snapshot;
    if (restart || rewinds) for (const id of this.regions.keys()) this.leave(id);
    if (rewinds) {
      this.history = new History();
      this.history.now = snapshot;
      this.events.length = 0;
    }
  }

  private countDesync(error: unknown): void {
    if (!(error instanceof Malformed)) throw error;
    this.desyncs++;
  }

  private applyOrCount(record: RecordReader, tick: number): void {
    this.bits.open(record.bytes, record.start, record.end);
    try {
      if (record.type === RecordType.follow) {
        this.follow(record.region);
      } else if (record.type < RecordType.events) {
        this.advanceTable(record.region, record.type);
      } else if (record.type === RecordType.events) {
        const [x, z] = [this.centreX(record.region), this.centreZ(record.region)];
        this.events.push(...readEvents(this.bits, tick, x, z));
      } else if (record.type === RecordType.flow) {
        this.readFlow(record.region);
      }
    } catch (error) {
      this.countDesync(error);
    }
  }

  private follow(id: number): void {
    this.leave(id);
    const rate = this.bits.bits(8);
    if (rate > Rate.fast) throw new Malformed("A rate is unknown.");
    if (rate !== Rate.none) this.regions.set(id, { rate, tables: new Map() });
  }

  private readFlow(id: number): void {
    const region = this.regions.get(id);
    if (region?.rate !== Rate.density) throw new Malformed("A flow is of a region not counted.");
    region.flow = Uint8Array.from({ length: DENSITY_SIDE * DENSITY_SIDE }, () => this.bits.bits(8));
    this.cellsAreStale = true;
  }

  private leave(id: number): void {
    for (const table of this.regions.get(id)?.tables.values() ?? []) {
      this.rows -= table.count;
      table.close();
    }
    this.regions.delete(id);
    this.cellsAreStale = true;
  }

  private advanceTable(id: number, type: number): void {
    const region = this.regions.get(id);
    const isDensity = type === RecordType.density;
    if (region === undefined || isDensity !== (region.rate === Rate.density)) {
      throw new Malformed("A frame is of a stream that is not followed.");
    }
    let table = region.tables.get(type);
    if (table === undefined) {
      table = new Table(CHANNELS[type], this.history.release.bind(this.history));
      region.tables.set(type, table);
    }
    this.cellsAreStale ||= isDensity;
    region.flow = undefined;
    this.rows -= table.count;
    try {
      table.apply(this.bits, Math.min(MAX_TABLE_ROWS, MAX_CLIENT_ROWS - this.rows));
    } finally {
      this.rows += table.count;
    }
  }

  // A stream that is due but sent no frame has not changed, so its rows are up to date too.
  private *recordPoses(beat: boolean): Iterator<number> {
    let followsSlowStreams = false;
    for (const [id, { rate, tables }] of this.regions) {
      followsSlowStreams ||= rate === Rate.slow;
      if (rate !== Rate.fast && !(rate === Rate.slow && beat)) continue;
      for (const [type, table] of tables) {
        this.recordTable(id, type, table);
        yield table.count;
      }
    }
    this.history.settle(beat, followsSlowStreams);
  }

  /** Goes on recording for about that many rows, or to the end. */
  private record(rows: number): void {
    for (let done = 0; done <= rows;) {
      const step = this.recording.next();
      if (step.done) return;
      done += step.value;
    }
  }

  private recordTable(region: number, type: number, { rows, count, stride }: Table): void {
    const { history, pose, map } = this;
    const centreX = this.centreX(region);
    const centreZ = this.centreZ(region);
    const form = type === RecordType.bodies ? IS_BODY : 0;
    for (let at = 0; at < count * stride; at += stride) {
      const values = at + Column.values;
      pose[0] = centreX + rows[values] * METRES_PER_UNIT;
      pose[2] = centreZ + rows[values + 1] * METRES_PER_UNIT;
      pose[1] =
        type === RecordType.grounded
          ? map.heightAt(pose[0], pose[2])
          : rows[values + 2] * METRES_PER_UNIT;
      if (form === IS_BODY) {
        for (let i = 3; i < POSE; i++) pose[i] = rows[values + i];
        normalise(pose, 3);
      }
      if (rows[at + Column.slot] === NO_SLOT) {
        rows[at + Column.slot] = history.acquire(rows[at + Column.id] >>> 0);
      }
      history.record(rows[at + Column.slot], (rows[at + Column.look] & (IS_BODY - 1)) | form, pose);
    }
  }

  private gatherCells(): void {
    const most = this.regions.size * DENSITY_SIDE * DENSITY_SIDE;
    if (this.cells.agents.length < most) {
      const room = most * 2;
      this.cells.centre = new Float32Array(room * 2);
      this.cells.velocity = new Float32Array(room * 2);
      this.cells.agents = new Float32Array(room);
    }
    const { cells } = this;
    const offset = (index: number): number => (index + 0.5) * DENSITY_CELL_M - REGION_M / 2;
    cells.revision++;
    cells.count = 0;
    for (const [id, region] of this.regions) {
      const table = region.tables.get(RecordType.density);
      if (table === undefined || table.count === 0) continue;
      for (let i = 0; i < table.channels; i++) {
        if (table.rows[Column.values + i] <= 0) continue;
        cells.centre[cells.count * 2] = this.centreX(id) + offset(i % DENSITY_SIDE);
        cells.centre[cells.count * 2 + 1] = this.centreZ(id) + offset(Math.floor(i / DENSITY_SIDE));
        const flow = region.flow?.[i] ?? 0;
        const speedMps = (flow >> 4) * FLOW_MPS_PER_UNIT;
        cells.velocity[cells.count * 2] = speedMps * Math.cos((flow & 15) * FLOW_RADIANS_PER_UNIT);
        cells.velocity[cells.count * 2 + 1] =
          speedMps * Math.sin((flow & 15) * FLOW_RADIANS_PER_UNIT);
        cells.agents[cells.count++] = table.rows[Column.values + i];
      }
    }
  }

  private centreX(region: number): number {
    return ((region % this.columns) + 0.5) * REGION_M;
  }

  private centreZ(region: number): number {
    return (Math.floor(region / this.columns) + 0.5) * REGION_M;
  }
}
