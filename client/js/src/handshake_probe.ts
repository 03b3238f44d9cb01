// Finds out why a WebSocket does not open, which browsers do not tell a page.

export interface ProbeResult {
  /** Whether a socket is worth trying. */
  readonly mayOpen: boolean;
  /** What to tell the player if no socket opens. Absent if the server does not answer at all. */
  readonly reason?: string;
}

const UPGRADE_REQUIRED = 426;
const BLOCKED =
  "The server answers, but a WebSocket does not open. A proxy on the way must use HTTP/1.1, " +
  "and pass on the Upgrade and Connection headers.";

/** Reads the answer to a POST to the socket's address, which meets the checks of a handshake. */
export async function readProbe(response: Response): Promise<ProbeResult> {
  const { status } = response;
  const reply = (await response.json().catch(() => null)) as {
    error?: { message?: string };
  } | null;
  if (status === UPGRADE_REQUIRED) return { mayOpen: true, reason: BLOCKED };
  const reason = reply?.error?.message;
  if (reason) return { mayOpen: false, reason };
  // A proxy says this of a server that is down.
  if (status >= 500) return { mayOpen: false };
  // The proxy may only dislike the POST.
  return { mayOpen: true, reason: `A proxy answered with status ${status} in the server's place.` };
}

export function probeHandshake(socketUrl: string, signal: AbortSignal): Promise<ProbeResult> {
  const url = new URL(socketUrl);
  url.protocol = url.protocol === "wss:" ? "https:" : "http:";
  // Unlike a GET, it carries the page's Origin.
  return fetch(url, { method: "POST", signal }).then(readProbe, () => ({ mayOpen: false }));
}
