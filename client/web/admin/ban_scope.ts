// Works out whom a ban would dismiss, by the rule of Ban::covers in server/admin/bans.cpp.
import ipaddr from "ipaddr.js";
import type { Person } from "./api";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** Either may be empty. A ban applies to whoever has one or the other. */
export interface BanScope {
  readonly network: string;
  readonly account: string;
}

/** A lone IPv6 address stands for its /64. Null if it is neither an address nor a range. */
function parseRange(text: string): { address: Address; prefix: number } | null {
  const [, written = "", prefixText = ""] = /^([^/]*)(?:\/(\d+))?$/.exec(text) ?? [];
  if (!ipaddr.IPv4.isValidFourPartDecimal(written) && !ipaddr.IPv6.isValid(written)) return null;
  const address = ipaddr.process(written);
  const [alone, longest] = address.kind() === "ipv4" ? [32, 32] : [64, 128];
  const prefix = prefixText ? Number(prefixText) : alone;
  return prefix <= longest ? { address, prefix } : null;
}

export function isInMatch({ state }: Person): boolean {
  return state !== "kicked" && state !== "left";
}

/** Throws if the network cannot be read. */
export function dismissedBy({ network, account }: BanScope, people: readonly Person[]): Person[] {
  const range = parseRange(network);
  if (network !== "" && !range) {
    throw new Error(
      `${JSON.stringify(network)} is not an address or a range. ` +
        "Write it as in 203.0.113.7 or 203.0.113.0/24.",
    );
  }
  const inRange = (person: Person) => {
    const theirs = parseRange(person.network)?.address;
    if (!range || theirs?.kind() !== range.address.kind()) return false;
    return theirs.match(range.address, range.prefix);
  };
  return people.filter(
    (person) =>
      isInMatch(person) && (inRange(person) || (account !== "" && person.account === account)),
  );
}
