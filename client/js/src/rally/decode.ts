// Reads rally's part of a Welcome, a Snapshot and a SeatState.
import { ByteBuffer } from "flatbuffers";
import * as wire from "../../generated/rally/rally_generated";
import type { SeatState, Snapshot, Welcome } from "../messages";
import { list, point, present } from "../read";
import type { Blip, CarSpec, OwnCar, Setup, Status } from "./messages";

function carSpec(table: wire.CarSpec): CarSpec {
  return {
    gravityMps2: table.gravityMps2(),
    halfSizeM: point(table.halfSizeM()),
    halfTrackM: table.halfTrackM(),
    halfWheelbaseM: table.halfWheelbaseM(),
    wheelRadiusM: table.wheelRadiusM(),
    springLengthM: table.springLengthM(),
    springTravelM: table.springTravelM(),
    stiffness: table.stiffness(),
    bumpDamping: table.bumpDamping(),
    reboundDamping: table.reboundDamping(),
    rollInfluence: table.rollInfluence(),
    topSpeedMps: table.topSpeedMps(),
    grip: table.grip(),
  };
}

function blip(struct: wire.Blip): Blip {
  return { x: struct.x(), z: struct.z(), car: struct.car(), team: struct.team() };
}

export function readSetup({ data }: Pick<Welcome, "data">): Setup {
  const table = wire.Setup.getRootAsSetup(new ByteBuffer(data));
  return {
    rules: table.rules() ?? "",
    durationS: table.durationS(),
    scoreToWin: table.scoreToWin(),
    homes: list(table.homesLength(), (i) => point(table.homes(i))),
    homeRadiusM: table.homeRadiusM(),
    car: carSpec(present(table.car(), "car")),
  };
}

export function readStatus({ data }: Pick<Snapshot, "data">): Status {
  const table = wire.Status.getRootAsStatus(new ByteBuffer(data));
  return {
    countdownTicks: table.countdownTicks(),
    cars: table.cars(),
    standings: list(table.standingsLength(), (i) => table.standings(i)).map((standing) => ({
      car: standing.car(),
      score: standing.score(),
      rank: standing.rank(),
      x: standing.x(),
      z: standing.z(),
      seat: standing.seat(),
      team: standing.team(),
    })),
    teamScores: list(table.teamScoresLength(), (i) => table.teamScores(i)),
    winner: table.winner(),
  };
}

/** Null while the seat has no car. */
export function readOwnCar({ data }: Pick<SeatState, "data">): OwnCar | null {
  if (data.length === 0) return null;
  const table = wire.OwnCar.getRootAsOwnCar(new ByteBuffer(data));
  const rotation = present(table.rotation(), "rotation");
  return {
    id: table.id(),
    position: point(table.position()),
    rotation: { ...point(rotation), w: rotation.w() },
    velocity: point(table.velocity()),
    spin: point(table.spin()),
    steer: table.steer(),
    boost: table.boost(),
    boosting: table.boosting(),
    wheelsDown: table.wheelsDown(),
    carrying: table.carrying(),
    flags: list(table.flagsLength(), (i) => table.flags(i)).map(blip),
    cars: list(table.carsLength(), (i) => table.cars(i)).map(blip),
  };
}
