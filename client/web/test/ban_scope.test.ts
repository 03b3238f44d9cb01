import assert from "node:assert/strict";
import { test } from "node:test";
import type { Person } from "../admin/api";
import { dismissedBy } from "../admin/ban_scope";

function person(name: string, network: string, more: Partial<Person> = {}): Person {
  const seated = { match: "m", player: name, seat: 1, host: false, round_trip_ms: null };
  return { ...seated, state: "playing", account: "", name, network, ...more };
}

const PEOPLE = [
  person("near", "203.0.113.7"),
  person("away", "203.0.113.70", { state: "away", account: "41" }),
  person("far", "198.51.100.7", { state: "watching" }),
  person("six", "2001:db8:0:1::/64"),
  person("loopback", "::/64"),
  person("unknown", ""),
  person("kicked", "203.0.113.7", { state: "kicked" }),
  person("left", "203.0.113.7", { state: "left", account: "41" }),
];

test("a ban dismisses those in a match who have its network or its account", () => {
  for (const [network, account, names] of [
    ["203.0.113.7", "", "near"],
    ["::ffff:203.0.113.7", "", "near"],
    ["203.0.113.99/24", "", "near away"],
    ["203.0.113.64/26", "", "away"],
    ["198.51.100.7", "41", "away far"],
    ["", "41", "away"],
    ["", "4", ""],
    ["2001:DB8:0:1:5::9", "", "six"],
    ["2001:db8::/32", "", "six"],
    ["2001:db8::/64", "", ""],
    ["::/16", "", "loopback"],
    ["", "", ""],
  ]) {
    const dismissed = dismissedBy({ network, account }, PEOPLE).map(({ name }) => name);
    assert.equal(dismissed.join(" "), names, `${network} ${account}`);
  }
});

test("a network that cannot be read is an error that quotes it", () => {
  for (const network of ["10.1", "010.0.0.1", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/+8", "Eve"]) {
    assert.throws(
      () => dismissedBy({ network, account: "" }, PEOPLE),
      ({ message }: Error) => message.startsWith(`"${network}" is not an address`),
    );
  }
});
