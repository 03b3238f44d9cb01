import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { type Answer, Connection, Farewell, MAX_WAITING_COMMANDS, NONE } from "../src";
import { FakeNetwork } from "./fake_network";

const CALL = { type: "start" } as const;

function setUp(token = "") {
  const network = new FakeNetwork();
  const news: string[] = [];
  const answers: Answer[] = [];
  const hello = {
    matchId: "",
    name: "Ada",
    colour: NONE,
    spectator: false,
    token,
    password: "open sesame",
    ticket: "",
    game: "",
    clientKey: "this browser",
  };
  const connection = new Connection(network, hello, {
    onMessage: (message) => message.type === "answer" && answers.push(message),
    onInterruption: ({ type }) => news.push(type),
    onSeatLost: () => news.push("seat lost"),
    onEnd: () => news.push("end"),
  });
  return { network, connection, news, answers };
}

test("a dropped link is dialled again at once, for the same match, seat, name and view", () => {
  const { network, connection } = setUp();
  network.last.welcome().seat("Grace", 3);
  connection.view({ minX: 0, minZ: 0, maxX: 1, maxZ: 1 });
  connection.inspect(true);
  const { hello, kinds, openedMs } = network.drop().welcome();
  assert.equal(openedMs, 0);
  assert.deepEqual(
    [hello.matchId(), hello.token(), hello.name(), hello.colour(), hello.password()],
    ["m1", "secret", "Grace", 3, "open sesame"],
  );
  assert.equal(hello.clientKey(), "this browser");
  assert.deepEqual(kinds, ["Hello", "View", "Inspect"]);
});

test("commands with no answer go again after the Welcome, in order, under their old numbers", () => {
  const { network, connection } = setUp();
  network.last.welcome("secret", 40);
  for (let i = 0; i < 3; i++) connection.command(CALL);
  network.last.answer(41);
  network.drop();
  connection.command(CALL);
  assert.deepEqual(network.last.kinds, []);
  network.last.welcome("secret", 42);
  connection.command(CALL);
  assert.deepEqual(network.last.sequences, [42, 43, 44, 45]);
});

test("through any run of drops, a server that applies rising numbers applies each command once", () => {
  for (let seed = 1; seed <= 20; seed++) {
    const { network, connection, answers } = setUp();
    const [sent, applied]: number[][] = [[], []];
    let read = 0;
    const serve = (answered: boolean) => {
      const sequence = network.last.sequences.at(read);
      if (sequence === undefined) return;
      read++;
      if (sequence > (applied.at(-1) ?? 0)) applied.push(sequence);
      if (answered) network.last.answer(sequence);
    };
    network.last.welcome();
    for (let step = 0; step < 200; step++) {
      const chance =
        createHash("sha256").update(`${seed}/${step}`).digest().readUInt32LE() / 2 ** 32;
      if (chance < 0.4) sent.push(connection.command(CALL));
      else serve(chance < 0.9);
      if (chance < 0.9) continue;
      network.drop().welcome("secret", applied.at(-1));
      read = 0;
    }
    while (read < network.last.sequences.length) serve(true);
    assert.deepEqual(applied, sent);
    assert.deepEqual(
      answers.map(({ sequence }) => sequence),
      sent,
    );
  }
});

test("a spectator's chat line waits for the link, but is never sent twice", () => {
  const { network, connection } = setUp();
  network.last.welcome("");
  connection.command({ type: "chat", text: "one" });
  network.drop();
  connection.command({ type: "chat", text: "two" });
  assert.deepEqual(network.last.welcome("").sequences, [2]);
  assert.deepEqual(network.drop().welcome("").sequences, []);
});

test("a spectator's line whose answer was lost with the link is refused, so nothing waits for it", () => {
  const { network, connection, answers } = setUp();
  network.last.welcome("");
  const [heard, lost] = ["one", "two"].map((text) => connection.command({ type: "chat", text }));
  network.last.answer(heard);
  network.drop();
  assert.deepEqual(
    answers.map(({ sequence, accepted }) => [sequence, accepted]),
    [
      [heard, true],
      [lost, false],
    ],
  );
});

test("commands given for one seat are refused, not carried out in another", () => {
  const { network, connection, answers } = setUp();
  network.last.welcome("secret", 0, 1);
  const waiting = connection.command(CALL);
  network.drop().welcome("secret", 0, 2);
  network.pass(0);
  assert.deepEqual(network.last.sequences, []);
  assert.deepEqual(
    answers.map(({ sequence, accepted }) => [sequence, accepted]),
    [[waiting, false]],
  );
});

test("commands past the limit of those that wait are refused, not lost in silence", () => {
  const { network, connection, answers } = setUp();
  network.last.welcome();
  network.drop();
  for (let i = 0; i <= MAX_WAITING_COMMANDS; i++) connection.command(CALL);
  network.pass(0);
  assert.deepEqual(
    answers.map(({ sequence, accepted }) => [sequence, accepted]),
    [[MAX_WAITING_COMMANDS + 1, false]],
  );
  assert.equal(network.last.welcome().sequences.length, MAX_WAITING_COMMANDS);
});

test("refusals are retried within a second for two minutes, less the jitter, and then more slowly", () => {
  for (const chance of [0, 1]) {
    const { network } = setUp();
    network.random = () => chance;
    const delays = Array.from({ length: 123 }, () => -network.nowMs() + network.drop().openedMs);
    assert.deepEqual(
      [...delays.slice(0, 5), delays[120], delays[122]].map((delay) => delay * (1 + chance)),
      [0, 250, 500, 1000, 1000, 1000, 5000],
    );
  }
});

test("a link that fails straight after each Welcome is not dialled in a tight loop", () => {
  const { network } = setUp();
  for (let i = 0; i < 5; i++) network.drop().welcome();
  assert.equal(network.nowMs(), 2750);
  for (let i = 0; i < 30; i++) {
    network.pass(250);
    network.last.echo();
  }
  assert.equal(network.nowMs(), network.drop().openedMs);
});

test("a silent link is asked for an echo, and given up after two and a half seconds", () => {
  const { network, news } = setUp();
  const first = network.last.welcome();
  network.pass(2499);
  assert.deepEqual([first.kinds, news], [["Hello", "Echo"], []]);
  network.pass(1);
  assert.deepEqual([first.closed, news, network.sockets.length], [true, ["silent"], 2]);
});

test("sockets that do not open get a second each, twice, and then longer and longer", () => {
  const { network } = setUp();
  network.last.welcome();
  network.pass(90_000);
  const times = network.sockets.map(({ openedMs }) => openedMs);
  assert.deepEqual(
    times.slice(1).map((time, i) => time - times[i]),
    [2500, 1000, 1000, 2000, 4000, 8000, 16_000, 24_000, 24_000],
  );
});

test("a link that was slow to open gets three times as long to open again", () => {
  const { network, news } = setUp();
  network.pass(1900);
  network.last.welcome();
  network.drop();
  network.pass(5999);
  assert.deepEqual(news, ["dropped"]);
  network.pass(1);
  assert.deepEqual(news, ["dropped", "silent"]);
});

test("a server may hold an open socket while the match moves, and then send a large map", () => {
  const { network, news } = setUp();
  network.last.welcome();
  network.drop().listener.onOpen();
  network.pass(14_000);
  assert.deepEqual(news, ["dropped"]);
});

test("a link that is slow rather than dead gets twice as long the next time", () => {
  const { network, news } = setUp();
  network.pass(3000);
  network.last.welcome();
  network.pass(4999);
  assert.deepEqual(news, ["silent"]);
});

test("servers that freeze one after another are each given up as soon as the first", () => {
  const { network, news } = setUp();
  for (let freezes = 1; freezes <= 3; freezes++) {
    const socket = network.last.welcome();
    for (let i = 0; i < 4; i++) {
      network.pass(250);
      socket.echo();
    }
    network.pass(2500);
    assert.equal(news.length, freezes);
  }
});

test("a paused match, a stall, a busy page and a hidden tab raise no alarm", () => {
  const { network, news } = setUp();
  const socket = network.last.welcome();
  for (let round = 0; round < 50; round++) {
    const asked = socket.kinds.length;
    while (socket.kinds.length === asked) {
      network.freeze(round % 2 === 0 ? 0 : 60_000);
      network.pass(250);
    }
    network.pass(1000);
    socket.echo();
  }
  assert.deepEqual(news, []);
});

test("a passing farewell is retried, and any other ends it for good", () => {
  const passing = [Farewell.ShuttingDown, Farewell.Recovering, Farewell.TooSlow, Farewell.TimedOut];
  for (const reason of Object.values(Farewell)) {
    if (typeof reason === "string" || reason === Farewell.BadToken) continue;
    const { network, connection, news } = setUp();
    network.last.goodbye(reason);
    network.pass(0);
    connection.retryNow();
    assert.deepEqual(news, [passing.includes(reason) ? "goodbye" : "end"], Farewell[reason]);
    assert.equal(network.idle, !passing.includes(reason));
  }
});

test("one who returns waits for room, after a drop or a reload", () => {
  for (const reason of [Farewell.TooMany, Farewell.ServerFull]) {
    const [dropped, reloaded] = [setUp(), setUp("secret")];
    dropped.network.last.welcome("");
    dropped.network.drop().goodbye(reason);
    reloaded.network.last.goodbye(reason);
    assert.deepEqual([dropped.news, reloaded.news], [["dropped", "goodbye"], ["goodbye"]]);
  }
});

test("a token that the server does not know is dropped, with the commands of its seat", () => {
  const { network, connection, news } = setUp("stale");
  connection.command(CALL);
  network.last.goodbye(Farewell.BadToken);
  const { hello, sequences } = network.last.welcome("fresh");
  assert.deepEqual([hello.token(), sequences, news], ["", [], ["seat lost"]]);
});

test("word that the network is back cuts a wait short, and leaves a working link alone", () => {
  const { network, connection } = setUp();
  for (let i = 0; i < 4; i++) network.drop();
  network.last.listener.onClose();
  connection.retryNow();
  network.last.welcome();
  connection.retryNow();
  network.pass(2000);
  assert.equal(network.sockets.length, 6);
  connection.close();
  assert.ok(network.idle);
});
