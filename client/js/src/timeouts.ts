// How long each new socket may keep quiet, going by what the earlier ones did.
import type { Disconnect, MonitoredSocket, Patience } from "./monitored_socket";

const FIRST_OPEN_MS = 3000;
/** A load balancer may pass a socket to a frozen server, and the next one to a live server. */
const MIN_OPEN_MS = 1000;
const MAX_OPEN_MS = 24_000;
/** As a multiple of what the last socket took to open. */
const OPEN_MARGIN = 3;
const MAX_SCALE = 8;

/** Both limits double with silence, so that a link too slow for them gets through at last. */
export class Timeouts implements Patience {
  openMs = FIRST_OPEN_MS;
  scale = 1;
  /** In a row. One alone says nothing of the link. */
  private hungOpens = 0;

  learnFrom({ fast, openedAfterMs }: MonitoredSocket, { type }: Disconnect): void {
    if (fast) this.scale = 1;
    else if (type === "silent") this.scale = Math.min(MAX_SCALE, this.scale * 2);

    if (openedAfterMs !== null) {
      this.hungOpens = 0;
      this.openMs = Math.max(MIN_OPEN_MS, OPEN_MARGIN * openedAfterMs);
    } else if (type === "silent" && ++this.hungOpens > 1) {
      this.openMs *= 2;
    }
    this.openMs = Math.min(MAX_OPEN_MS, this.openMs);
  }
}
