// Reads tower defense's fields from messages that have been decoded.
import * as wire from "../../generated/messages_generated";
import { NONE, type Snapshot, type Survey, type Welcome } from "../messages";
import { bodyOf, list, point, present, rootOf } from "../read";
import { NO_BOOST } from "./boost";
import type { Boost, DefenseSnapshot, DefenseSurvey, Figures, Mode, Rules } from "./messages";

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
      size: kind.size(),
      colour: kind.colour() < 0 ? null : kind.colour(),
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
      upgrades: upgradesOf(kind),
      aura: kind.auraRadiusM() > 0 ? { ...boost(kind.aura()), radiusM: kind.auraRadiusM() } : null,
      blocksFire: kind.blocksFire(),
    })),
  };
}

export function readSnapshot(snapshot: Snapshot): DefenseSnapshot {
  const table = bodyOf(rootOf(snapshot.bytes), new wire.Snapshot());
  const refunds = table.refundsArray();
  const sentMode = table.mode();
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
      boost: i < table.boostsLength() ? boost(table.boosts(i)) : NO_BOOST,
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
    mode: sentMode && mode(sentMode),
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

/** The replays of release 0.1.0 have only `upgrade`. */
function upgradesOf(kind: wire.StructureKind): number[] {
  const listed = list(kind.upgradesLength(), (i) => kind.upgrades(i));
  return listed.length > 0 || kind.upgrade() === NONE ? listed : [kind.upgrade()];
}

function boost(struct: wire.Boost | null): Boost {
  return struct
    ? { damage: struct.damage(), range: struct.range(), rate: struct.rate() }
    : NO_BOOST;
}

function mode(table: wire.Mode): Mode {
  return {
    objectives: list(table.objectivesLength(), (i) => table.objectives(i)).map((objective) => ({
      text: objective.text() ?? "",
      progress: objective.progress() < 0 ? null : objective.progress(),
    })),
    areas: list(table.areasLength(), (i) => table.areas(i)).map((area) => ({
      label: area.label() ?? "",
      at: point(area.at()),
      radiusM: area.radiusM(),
      colour: area.colour(),
    })),
    choices: list(table.choicesLength(), (i) => table.choices(i)).map((choice) => ({
      id: choice.id(),
      player: choice.player(),
      prompt: choice.prompt() ?? "",
      options: list(choice.optionsLength(), (i) => choice.options(i)).map((option) => ({
        title: option.title() ?? "",
        text: option.text() ?? "",
      })),
      expiresTick: choice.expiresTick(),
    })),
    ending: table.ending() ?? "",
    failed: table.failed(),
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
