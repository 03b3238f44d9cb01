// Reads tower defense's fields from messages that have been decoded.
import * as wire from "../../generated/messages_generated";
import { NONE, type Snapshot, type Survey, type Welcome } from "../messages";
import { bodyOf, list, point, present, rootOf } from "../read";
import type { DefenseSnapshot, DefenseSurvey, Figures, Rules } from "./messages";

/** Throws if the match is of another game. */
export function readRules({ bytes }: Welcome): Rules {
  const info = present(bodyOf(rootOf(bytes), new wire.Welcome()).rules(), "rules");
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

export function readSnapshot(snapshot: Snapshot): DefenseSnapshot {
  const table = bodyOf(rootOf(snapshot.bytes), new wire.Snapshot());
  const refunds = table.refundsArray();
  return {
    ...snapshot,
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

export function readSurvey(survey: Survey): DefenseSurvey {
  const table = bodyOf(rootOf(survey.bytes), new wire.Survey());
  return {
    ...survey,
    accepted: list(table.acceptedLength(), (i) => table.accepted(i)),
    routes: list(table.routesLength(), (i) => table.routes(i)).map((route) => ({
      points: list(route.pointsLength(), (i) => point(route.points(i))),
      lengthM: route.lengthM(),
    })),
  };
}

function figures(struct: wire.Figures): Figures {
  return {
    earned: struct.earned(),
    spent: struct.spent(),
    given: struct.given(),
    built: struct.built(),
  };
}
