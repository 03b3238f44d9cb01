// The server writes a recording once a second, so one that is opened at once stops short.
import type { ReplayIndex } from "../net/api";

const POLL_MS = 500;
const MAX_POLLS = 8;

/** Resolves to whether there is a recording, once it has reached the tick or seems to have stopped. */
export async function waitForRecording(
  tick: number,
  fetchIndex: () => Promise<Pick<ReplayIndex, "last_tick">>,
  sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
): Promise<boolean> {
  for (let polls = 0; polls < MAX_POLLS; polls++) {
    const index = await fetchIndex().catch(() => null);
    if (!index) return polls > 0;
    if (index.last_tick >= tick) break;
    await sleep(POLL_MS);
  }
  return true;
}
