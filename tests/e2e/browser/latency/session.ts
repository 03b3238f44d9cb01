// The browser's prediction and playback, joined to a real match by a simulated link and clock.
import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { Phase, Replica, type ServerMessage, type Welcome } from "redoubt-client";
import {
  type Controls,
  type OwnCar,
  readOwnCar,
  readSetup,
  readStatus,
} from "redoubt-client/rally";
import { encodeCommand, encodeInput } from "../../../../client/js/src/encode";
import { PlaybackClock } from "../../../../client/web/src/engine/match/playback_clock";
import { hash } from "../../../../client/web/src/engine/render/noise";
import { Terrain } from "../../../../client/web/src/engine/render/terrain";
import { CarModel } from "../../../../client/web/src/games/rally/prediction/car_model";
import { Predictor } from "../../../../client/web/src/games/rally/prediction/predictor";
import { Surface } from "../../../../client/web/src/games/rally/prediction/surface";
import { SteppedMatch } from "./stepped_match";

export const TICKS_PER_S = 30;
export const FRAMES_PER_S = 60;

export interface Conditions {
  readonly map: string;
  readonly rules: string;
  readonly seed: number;
  readonly roundTripS: number;
  /** Each message is delayed by up to this much more, in each direction. */
  readonly jitterS: number;
}

/** One direction of the link. As with TCP, nothing overtakes. */
class Pipe<Message> {
  private readonly queue: { atS: number; message: Message }[] = [];
  private sent = 0;

  constructor(
    private readonly conditions: Conditions,
    private readonly direction: number,
  ) {}

  send(message: Message, nowS: number): void {
    const { roundTripS, jitterS, seed } = this.conditions;
    const atS = nowS + roundTripS / 2 + hash(this.sent++, 2 * seed + this.direction) * jitterS;
    this.queue.push({ atS: Math.max(atS, this.queue.at(-1)?.atS ?? 0), message });
  }

  take(nowS: number): { atS: number; message: Message }[] {
    return this.queue.splice(0, this.queue.filter(({ atS }) => atS <= nowS).length);
  }
}

export class Session {
  nowS = 0;
  own: OwnCar | null = null;
  racing = false;
  /** The tick at which the other cars are drawn in this frame. */
  playbackTick = 0;
  /** While racing: how far each SeatState moved the predicted car, and the leads that it reported. */
  readonly correctionsM: number[] = [];
  readonly leads: number[] = [];
  readonly predictor: Predictor;
  readonly replica: Replica;

  private readonly playback = new PlaybackClock(TICKS_PER_S);
  private readonly up: Pipe<Uint8Array>;
  private readonly down: Pipe<ServerMessage>;
  private serverTick = 1;
  private frames = 0;

  private constructor(
    private readonly match: SteppedMatch,
    welcome: Welcome,
    conditions: Conditions,
  ) {
    [this.up, this.down] = [new Pipe(conditions, 0), new Pipe(conditions, 1)];
    const terrain = new Terrain(welcome.map);
    this.replica = new Replica({ ...welcome.map, heightAt: terrain.groundAt });
    this.predictor = new Predictor(
      new CarModel(readSetup(welcome).car, new Surface(terrain)),
      (tick, data) => {
        this.up.send(encodeInput(tick, data), this.nowS);
      },
    );
    this.up.send(encodeCommand(1, { type: "start" }), 0);
  }

  static async open(t: TestContext, conditions: Conditions): Promise<Session> {
    const match = new SteppedMatch(t, conditions.map, conditions.rules, conditions.seed);
    const [welcome] = await match.update([]);
    assert.ok(welcome.type === "welcome");
    return new Session(match, welcome, conditions);
  }

  /** When the server's state reached that tick. */
  static timeOf(tick: number): number {
    return (tick - 1) / TICKS_PER_S;
  }

  /** The page's frames are not in step with the server's ticks. */
  async frame(controls: Controls): Promise<void> {
    this.nowS = ++this.frames / (FRAMES_PER_S - 0.06);
    while (Session.timeOf(this.serverTick + 1) <= this.nowS) {
      const atS = Session.timeOf(++this.serverTick);
      const arrived = this.up.take(atS).map(({ message }) => message);
      for (const message of await this.match.update(arrived)) this.down.send(message, atS);
    }
    for (const { message, atS } of this.down.take(this.nowS)) this.receive(message, atS);
    if (this.own) this.predictor.advance(this.nowS, controls);
    this.playbackTick = this.playback.tickAt(this.nowS);
  }

  private receive(message: ServerMessage, atS: number): void {
    if (message.type === "snapshot") {
      this.predictor.follow(message, readStatus(message));
      this.racing = message.phase === Phase.Running && message.elapsedTicks > 0;
      this.replica.apply(message.tick, message.regions);
      this.playback.observe(message.tick, atS, this.replica.ticksPerUpdate);
    } else if (message.type === "seatState") {
      this.own = readOwnCar(message) ?? assert.fail("The seat has no car.");
      const correctionM = this.predictor.correct(message, this.own, atS);
      if (this.racing) this.correctionsM.push(correctionM);
      if (this.racing && message.timing) this.leads.push(message.timing.lead);
    }
  }
}
