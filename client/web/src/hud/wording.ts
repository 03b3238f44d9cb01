// The sentences and figures of the interface.
import type { Match } from "../match/match";
import type { Ending } from "../net/connection";
import { Farewell, Phase, type StructureKind, Weapon } from "../net/messages";

export function minutes(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function describeKind({
  weapon,
  damage,
  reloadS,
  rangeM,
  blastRadiusM,
}: StructureKind): string {
  if (weapon === Weapon.Unarmed) return "Makes the enemy go round. Drag to lay a line.";
  const figure = (value: number) => String(Number(value.toFixed(2)));
  const blast = blastRadiusM > 0 ? `, ${figure(blastRadiusM)} m blast` : "";
  return `${figure(damage)} damage every ${figure(reloadS)} s, ${figure(rangeM)} m range${blast}`;
}

export function describeNextWave({ latest, welcome, elapsedS }: Match): string {
  if (latest?.phase !== Phase.Running) return "";
  const startS = welcome.rules.waveStartsS.at(latest.wave);
  if (startS === undefined) return "last wave";
  // A load test's match has no waves, so its first is overdue for ever.
  return startS < elapsedS ? "" : `next in ${Math.ceil(startS - elapsedS)} s`;
}

export interface Explanation {
  readonly title: string;
  readonly text: string;
  /** Whether joining the same match again could work. */
  readonly retry: boolean;
}

export function explainEnding(ending: Ending): Explanation {
  switch (ending.type) {
    case "unreachable":
      return { title: "Cannot connect", text: "The server does not answer.", retry: true };
    case "dropped":
      return { title: "Disconnected", text: "The connection to the server was lost.", retry: true };
    case "failed":
      return { title: "Something went wrong", text: ending.message, retry: true };
    case "goodbye": {
      const gone = ending.reason === Farewell.NoSuchMatch || ending.reason === Farewell.MatchClosed;
      return {
        title: FAREWELLS.get(ending.reason) ?? "Disconnected",
        text: ending.message,
        retry: !gone,
      };
    }
  }
}

const FAREWELLS = new Map([
  [Farewell.UnsupportedVersion, "This page is out of date"],
  [Farewell.NoSuchMatch, "No such match"],
  [Farewell.MatchFull, "The match is full"],
  [Farewell.ServerFull, "The server is full"],
  [Farewell.MatchClosed, "The match has closed"],
  [Farewell.ShuttingDown, "The server has stopped"],
]);
