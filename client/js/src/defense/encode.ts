// Writes tower defense's commands and previews, which have tables of their own in the protocol.
import type { Builder, Offset } from "flatbuffers";
import * as wire from "../../generated/messages_generated";
import type { Action, Query, Target } from "../encode";
import { NONE } from "../messages";
import type { Priority, Site } from "./messages";

export type DefenseCommand =
  | { readonly type: "callWave" }
  | { readonly type: "build"; readonly kind: number; readonly site: Site }
  | { readonly type: "sell"; readonly structure: number }
  // `kind` is one of the `upgrades` of the structure's kind, and by default the first.
  | { readonly type: "upgrade"; readonly structure: number; readonly kind?: number }
  // `choice` is a Choice's id, and options count from 0.
  | { readonly type: "choose"; readonly choice: number; readonly option: number }
  | { readonly type: "priority"; readonly structure: number; readonly priority: Priority }
  | ({ readonly type: "give"; readonly credits: number } & Target);

export function defenseAction(command: DefenseCommand): Action {
  return { type: "table", write: (builder) => writeCommand(builder, command) };
}

/** Asks what building on each site in turn would do. There must be from 1 to 64 sites. */
export function buildQuery(kind: number, sites: readonly Site[]): Query {
  return (builder, sequence) => {
    const [build, ...others] = sites.map((site) => writeBuild(builder, kind, site));
    const more = wire.Preview.createMoreVector(builder, others);
    wire.Preview.startPreview(builder);
    wire.Preview.addSequence(builder, sequence);
    wire.Preview.addBuild(builder, build);
    wire.Preview.addMore(builder, more);
    return wire.Preview.endPreview(builder);
  };
}

function writeBuild(builder: Builder, kind: number, { cellX, cellZ, y }: Site): Offset {
  return wire.Build.createBuild(builder, kind, cellX, cellZ, y);
}

function writeCommand(builder: Builder, command: DefenseCommand): [wire.Action, Offset] {
  switch (command.type) {
    case "build":
      return [wire.Action.Build, writeBuild(builder, command.kind, command.site)];
    case "sell":
      return [wire.Action.Sell, wire.Sell.createSell(builder, command.structure)];
    case "upgrade": {
      const { structure, kind = NONE } = command;
      return [wire.Action.Upgrade, wire.Upgrade.createUpgrade(builder, structure, kind)];
    }
    case "choose":
      return [
        wire.Action.Choose,
        wire.Choose.createChoose(builder, command.choice, command.option),
      ];
    case "priority": {
      const { structure, priority } = command;
      return [
        wire.Action.SetPriority,
        wire.SetPriority.createSetPriority(builder, structure, priority),
      ];
    }
    case "give": {
      const { player, credits, participant } = command;
      return [wire.Action.Give, wire.Give.createGive(builder, player, credits, participant)];
    }
    case "callWave":
      return [wire.Action.CallWave, wire.CallWave.createCallWave(builder)];
  }
}
