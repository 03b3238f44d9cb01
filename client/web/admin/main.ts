// The administration page: signs in, and connects its tables to the server's views and actions.
import { element, find, setText } from "../src/engine/ui/dom";
import { Actions } from "./actions";
import { hasToken, keyOf, type Person, setToken, type Status } from "./api";
import { holdUnderPointer } from "./hold";
import { complain, say } from "./message";
import { Poller, type View } from "./poller";
import { button, type Cell, type Row, Table, textOf } from "./table";
import { trace } from "./trace";

const search = find("#search", HTMLInputElement);
const actions = new Actions(() => {
  poller.refresh();
});
const idOf = ({ id }: Row) => textOf(id);
let people: readonly Person[] = [];

const players = new Table<Person>(element("#players"), {
  key: keyOf,
  optional: ["server"],
  columns: {
    name: "Name",
    match: "Match",
    player: "Player",
    seat: "Seat",
    host: "Host",
    state: "State",
    round_trip_ms: "Round trip, ms",
    network: "Network",
    account: "Account",
    server: "Server",
  },
  actions: {
    "Undo builds": actions.undo.bind(actions),
    Kick: actions.kick.bind(actions),
    Ban: actions.banPerson.bind(actions),
  },
});

const tables = {
  matches: new Table<Row>(element("#matches"), {
    key: idOf,
    optional: ["game", "server"],
    columns: {
      id: "Match",
      tick_ms: "Tick, ms",
      state: "State",
      wave: "Wave",
      enemies: "Enemies",
      players: "Players",
      spectators: "Spectators",
      game: "Game",
      map: "Map",
      rules: "Rules",
      private: "Private",
      opener: "Opened from",
      server: "Server",
    },
    actions: {
      Trace: (row) => void trace(idOf(row)).catch(complain),
      Announce: (row) => {
        actions.announce(idOf(row));
      },
      End: (row) => {
        actions.end(idOf(row));
      },
    },
  }),
  content: new Table<Row>(element("#content"), {
    key: (row) => JSON.stringify(row),
    optional: ["server"],
    columns: { level: "Level", file: "File", message: "Message", server: "Server" },
  }),
  bans: new Table<Row>(element("#bans"), {
    key: idOf,
    columns: {
      id: "Ban",
      name: "Name",
      network: "Network",
      account: "Account",
      since: "Since",
      until: "Until",
      reason: "Reason",
    },
    actions: {
      Lift: (row) => {
        actions.lift(idOf(row));
      },
    },
  }),
  results: new Table<Row>(element("#results"), {
    key: idOf,
    optional: ["game"],
    columns: {
      ended: "Ended",
      match: "Match",
      ending: "Ending",
      wave: "Wave",
      seconds: "Seconds",
      game: "Game",
      map: "Map",
      rules: "Rules",
      players: "Players",
    },
  }),
  audit: new Table<Row>(element("#audit"), {
    key: idOf,
    columns: { time: "Time", peer: "From", summary: "Action" },
  }),
};

function showStatus(status: Status): void {
  const facts = [
    `Matches: ${status.matches}`,
    `Players: ${status.players}`,
    `Spectators: ${status.spectators}`,
  ];
  if (status.server) facts.push(`Servers: ${status.servers ?? 1}`, `This one: ${status.server}`);
  if (status.unanswered?.length) facts.push(`No answer from: ${status.unanswered.join(", ")}`);
  if (status.draining) facts.push("Draining");
  if (!status.records_on_disk) facts.push("Records are in memory only");
  if (status.unsaved_changes > 0) facts.push(`Changes not on disk: ${status.unsaved_changes}`);
  setText(element("#status"), facts.join(" · "));
  showSignedIn(true);
}

function showPlayers(): void {
  const sought = search.value.trim().toLowerCase();
  const holdsIt = (cell: Cell) => textOf(cell).toLowerCase().includes(sought);
  players.show(people.filter((person) => Object.values(person).some(holdsIt)));
}

function showSignedIn(signedIn: boolean): void {
  element("#sign-in").hidden = signedIn;
  element("main").hidden = element("#tools").hidden = element("#status").hidden = !signedIn;
}

function signOut(): void {
  setToken(null);
  showSignedIn(false);
  poller.refresh();
}

const lists: View[] = [
  {
    name: "players",
    show: (answer: { players: Person[] }) => {
      people = answer.players;
      showPlayers();
      actions.setPeople(people);
    },
  },
  ...Object.entries(tables).map(([name, table]) => ({
    name,
    show: (answer: Record<string, Row[]>) => {
      table.show(answer[name]);
    },
  })),
];
const poller: Poller = new Poller({ name: "status", show: showStatus }, lists, (refusal) => {
  signOut();
  complain(refusal);
});

element("#tools").append(
  button("Announce", () => {
    actions.announce();
  }),
  button("Ban", () => {
    actions.banNetworkOrAccount();
  }),
  button("Drain", () => {
    actions.drain();
  }),
  button("Sign out", signOut),
);
element("#sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = find("#token", HTMLInputElement);
  setToken(field.value);
  field.value = "";
  say("");
  poller.refresh();
});
search.addEventListener("input", showPlayers);
holdUnderPointer([players, ...Object.values(tables)]);

if (!hasToken()) showSignedIn(false);
poller.refresh();
