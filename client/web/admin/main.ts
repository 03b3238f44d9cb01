// The administration page: signs in, keeps its tables fresh, and turns buttons into actions.
import { element, find, setText } from "../src/hud/dom";
import {
  type Arguments,
  ask,
  call,
  type Deed,
  hasToken,
  Refusal,
  setToken,
  type Status,
} from "./api";
import { confirmWith, type Field } from "./question";
import { button, type Row, Table, textOf } from "./table";
import { showName, showSentence } from "./text";

const REFRESH_MS = 2000;
const UNAUTHORIZED = 401;
const SILENCE = "The server does not answer.";

const REASON: Field = { name: "reason", label: "Reason, which they are told" };
const DURATION: Field = { name: "duration", label: "For how long, as in 12h or 7d" };
const UNDO: Field = { name: "undo", label: "Take down what they built", type: "checkbox" };
const LINE: Field = { name: "text", label: "Text", required: true };

const search = find("#search", HTMLInputElement);

const tables = {
  matches: new Table(
    element("#matches"),
    {
      id: "Match",
      tick_ms: "Tick, ms",
      state: "State",
      wave: "Wave",
      enemies: "Enemies",
      players: "Players",
      spectators: "Spectators",
      map: "Map",
      rules: "Rules",
      private: "Private",
      opener: "Opened from",
    },
    {
      Trace: (row) => void trace(textOf(row.id)).catch(complain),
      Announce: (row) => {
        act("announce", `Announce in ${textOf(row.id)}`, [LINE], { match: textOf(row.id) });
      },
      End: (row) => {
        act("end", `End match ${textOf(row.id)}?`, [REASON], { match: textOf(row.id) });
      },
    },
  ),
  players: new Table(
    element("#players"),
    {
      name: "Name",
      match: "Match",
      player: "Player",
      state: "State",
      round_trip_ms: "Round trip, ms",
      network: "Network",
      account: "Account",
    },
    {
      "Undo builds": onPlayer("undo", "Take down the builds of", []),
      Kick: onPlayer("kick", "Kick", [REASON, UNDO]),
      Ban: onPlayer("ban", "Ban", [REASON, DURATION, UNDO]),
    },
  ),
  bans: new Table(
    element("#bans"),
    {
      id: "Ban",
      name: "Name",
      network: "Network",
      account: "Account",
      since: "Since",
      until: "Until",
      reason: "Reason",
    },
    {
      Lift: (row) => {
        act("unban", `Lift ban ${textOf(row.id)}?`, [], { id: textOf(row.id) });
      },
    },
  ),
  results: new Table(element("#results"), {
    ended: "Ended",
    match: "Match",
    ending: "Ending",
    wave: "Wave",
    seconds: "Seconds",
    map: "Map",
    rules: "Rules",
    players: "Players",
  }),
  audit: new Table(element("#audit"), { time: "Time", peer: "From", summary: "Action" }),
};

const stages = new Table(element("#stages"), {
  stage: "Stage",
  mean_ms: "Mean, ms",
  p50_ms: "Median",
  p99_ms: "99th percentile",
  max_ms: "Longest",
  work_ms: "Work, all threads",
});

function say(text: string, failed = false): void {
  setText(element("#message"), showSentence(text));
  element("#message").classList.toggle("failed", failed);
}

function complain(error: unknown): void {
  if (error instanceof Refusal && error.status === UNAUTHORIZED) signOut();
  say(error instanceof Refusal ? `Refused: ${error.message}.` : SILENCE, true);
}

function act(command: string, question: string, fields: Field[], known: Arguments = {}): void {
  confirmWith(question, fields)
    .then(async (given) => {
      if (!given) return;
      const { summary, saved } = await ask<Deed>(command, { ...known, ...given });
      say(saved === false ? `${summary} This is not on disk.` : summary);
      await refresh(true);
    })
    .catch(complain);
}

function onPlayer(command: string, verb: string, fields: Field[]): (row: Row) => void {
  return ({ name, match, player }) => {
    act(command, `${verb} “${showName(typeof name === "string" ? name : "")}”?`, fields, {
      match: textOf(match),
      player: textOf(player),
    });
  };
}

async function trace(match: string): Promise<void> {
  say(`Tracing ${match}…`);
  const file = await (await call("trace", { match })).blob();
  const { summary } = JSON.parse(await file.text()) as {
    summary: { ticks: number; stages: Row[] };
  };
  const link = find("#trace-file", HTMLAnchorElement);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(file);
  link.download = `${match}.trace.json`;
  setText(element("#trace-title"), `${summary.ticks} ticks of ${match}`);
  stages.show(summary.stages, true);
  element("#traced").hidden = false;
  say("");
}

function describe(status: Status): string {
  const facts = [
    `Matches: ${status.matches}`,
    `Players: ${status.players}`,
    `Spectators: ${status.spectators}`,
  ];
  if (status.draining) facts.push("Draining");
  if (!status.records_on_disk) facts.push("Records are in memory only");
  if (status.unsaved_changes > 0) facts.push(`Changes not on disk: ${status.unsaved_changes}`);
  return facts.join(" · ");
}

function isSought(row: Row): boolean {
  const sought = search.value.trim().toLowerCase();
  return Object.values(row).some((cell) => textOf(cell).toLowerCase().includes(sought));
}

async function refresh(atOnce = false): Promise<void> {
  if (!hasToken()) return;
  setText(element("#status"), describe(await ask<Status>("status")));
  await Promise.all(
    Object.entries(tables).map(async ([name, table]) => {
      const rows = (await ask<Record<string, Row[]>>(name))[name];
      table.show(name === "players" ? rows.filter(isSought) : rows, atOnce);
    }),
  );
  if (element("#message").textContent === SILENCE) say("");
  showSignedIn(hasToken());
}

function showSignedIn(signedIn: boolean): void {
  element("#sign-in").hidden = signedIn;
  element("main").hidden = element("#tools").hidden = element("#status").hidden = !signedIn;
}

function signOut(): void {
  setToken(null);
  showSignedIn(false);
}

async function keepFresh(): Promise<void> {
  if (!document.hidden) await refresh().catch(complain);
  setTimeout(() => void keepFresh(), REFRESH_MS);
}

element("#tools").append(
  button("Announce", () => {
    act("announce", "Announce in every match", [LINE]);
  }),
  button("Ban", () => {
    act("ban", "Ban a network or an account", [
      { name: "network", label: "Address or range" },
      { name: "account", label: "Account" },
      REASON,
      DURATION,
    ]);
  }),
  button("Drain", () => {
    act("drain", "Refuse new matches, and then stop the server?", []);
  }),
  button("Sign out", signOut),
);
element("#sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = find("#token", HTMLInputElement);
  setToken(field.value);
  field.value = "";
  say("");
  refresh().catch(complain);
});
search.addEventListener("input", () => void refresh().catch(complain));

if (!hasToken()) showSignedIn(false);
void keepFresh();
