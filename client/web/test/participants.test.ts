// Who is in the result, what each player may do to another, and the names that they go by.
import { ByteBuffer } from "flatbuffers";
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Action, Motion, NONE, Phase, type Roster } from "redoubt-client";
import { defenseAction } from "redoubt-client/defense";
import * as wire from "../../js/generated/messages_generated";
import { ClientMessage } from "../../js/generated/redoubt/wire/client-message";
import { encodeCommand } from "../../js/src/encode";
import { nameInTicket } from "../src/engine/net/credentials";
import { cleanName } from "../src/engine/settings";
import { kickLabel } from "../src/engine/ui/player_list";
import { giftNote } from "../src/games/defense/hud/gifts";
import { playerResults } from "../src/games/defense/hud/result";
import type { DefenseState } from "../src/games/defense/state";
import { defenseState, seat, snapshot } from "./samples";

const FIGURES = { earned: 8, spent: 7, given: 6, built: 5 };

function stateAs(player: number, roster: Partial<Roster>): DefenseState {
  const state = defenseState({ player });
  state.match.roster = { ...state.match.roster, ...roster };
  return state;
}

test("the result is the participants', whoever holds their seats", () => {
  const state = stateAs(0, {
    seats: [seat(0, { participant: 2 })],
    participants: [
      {
        id: 2,
        name: "Cy",
        colour: 0,
        left: false,
        stats: new Map(Object.entries({ kills: 1, ...FIGURES, built: 0 })),
      },
      {
        id: 1,
        name: "Bob",
        colour: 0,
        left: true,
        stats: new Map(Object.entries({ kills: 9, ...FIGURES })),
      },
    ],
  });
  state.applySnapshot(snapshot({ phase: Phase.Won, scores: [{ credits: 0, kills: 10 }] }));
  assert.deepEqual(
    playerResults(state).map(({ name, left, you, kills, built }) => [
      name,
      left,
      you,
      kills,
      built,
    ]),
    [
      ["Bob", true, false, 9, 5],
      ["Cy", false, true, 1, 0],
    ],
  );
});

test("a replay with no participants shows its seats' figures", () => {
  const state = stateAs(NONE, { seats: [seat(0, { participant: 0 })] });
  state.applySnapshot(snapshot({ scores: [{ credits: 9, kills: 4 }], figures: [FIGURES] }));
  assert.deepEqual(playerResults(state), [
    { name: "Player 1", colour: 0, kills: 4, ...FIGURES, left: false, you: false },
  ]);
});

test("the host may start, and once the host is idle so may any player, but no spectator", () => {
  const whoMay = (roster: Partial<Roster>) =>
    [0, 1, NONE].filter((player) => stateAs(player, roster).match.mayStart);
  assert.deepEqual(whoMay({ host: 1 }), [1]);
  assert.deepEqual(whoMay({ host: 1, anyoneMayStart: true }), [0, 1]);
  assert.deepEqual(whoMay({ host: NONE }), []);
});

test("the host kicks anyone, and others vote only on a guest who is there", () => {
  const seats = [seat(0), seat(1), seat(2), seat(3, { connected: false })];
  const [host, guest] = [0, 1].map((player) => stateAs(player, { seats, host: 0 }).match);
  assert.deepEqual(
    [2, 3].map((target) => kickLabel(host, seats[target])),
    ["Kick", "Kick"],
  );
  assert.deepEqual(
    [0, 2, 3].map((target) => kickLabel(guest, seats[target])),
    [null, "Vote to kick", null],
  );
});

test("a limit on gifts is explained only while it is below the credits", () => {
  const state = stateAs(0, {});
  const noteWith = (giftable: number) => {
    state.applySnapshot(snapshot({ scores: [{ credits: 90, kills: 0 }], giftable: [giftable] }));
    return giftNote(state);
  };
  assert.match(noteWith(0), /starting credits.*Earn/);
  assert.match(noteWith(12), /You can give 12\./);
  assert.equal(noteWith(90), "");
});

test("a gift and a kick name the person as well as the seat", () => {
  const read = <Table>(action: Action, table: Table) => {
    const message = ClientMessage.getRootAsClientMessage(new ByteBuffer(encodeCommand(1, action)));
    return (message.body(new wire.Command()) as wire.Command).action(table) as Table;
  };
  const target = { player: 2, participant: 9 };
  const gift = read(defenseAction({ type: "give", credits: 50, ...target }), new wire.Give());
  const kick = read({ type: "vote", motion: Motion.Kick, yes: true, ...target }, new wire.Vote());
  assert.deepEqual([gift.player(), gift.participant(), gift.credits()], [2, 9, 50]);
  assert.deepEqual([kick.player(), kick.participant()], [2, 9]);
});

test("a ticket's name is read in any script, and a broken ticket has none", () => {
  const ticket = (claims: unknown) =>
    `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.x`;
  assert.equal(nameInTicket(ticket({ name: " Ольга ~~~ ??? 🐉 " })), "Ольга ~~~ ??? 🐉");
  for (const broken of ["", "a.b.c", "a.!.c", ticket(null), ticket({}), ticket({ name: 7 })]) {
    assert.equal(nameInTicket(broken), "", broken);
  }
});

test("a name of which nothing would show is no name", () => {
  assert.deepEqual(["\u200b \u3164", "👩\u200d🚀"].map(cleanName), ["", "👩\u200d🚀"]);
});
