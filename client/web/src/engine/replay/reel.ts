// Splits a reel, which is some seconds of a replay, into its messages.
import { decode, type MatchMessage } from "redoubt-client";

/** A length of 32 bits, and as much padding. Messages are padded to a multiple of it too. */
const HEADER_BYTES = 8;

export type Reel = readonly MatchMessage[];

/** Throws on a reel that is cut short. */
export function readReel(bytes: Uint8Array): Reel {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const reel: MatchMessage[] = [];
  for (let at = 0; at < bytes.length;) {
    const start = at + HEADER_BYTES;
    const end = start <= bytes.length ? start + view.getUint32(at, true) : Infinity;
    if (end > bytes.length) throw new Error(`The replay's message at byte ${at} is cut short.`);
    const message = decode(bytes.subarray(start, end));
    if (message && message.type !== "welcome" && message.type !== "goodbye") reel.push(message);
    at = Math.ceil(end / HEADER_BYTES) * HEADER_BYTES;
  }
  return reel;
}
