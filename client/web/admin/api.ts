// The routes under api/, beside this script. The token is kept for as long as this tab is open.

export type Arguments = Record<string, string | number | boolean>;

export interface Status {
  matches: number;
  players: number;
  spectators: number;
  draining: boolean;
  records_on_disk: boolean;
  unsaved_changes: number;
  /** These three come only from a cluster. */
  server?: string;
  servers?: number;
  unanswered?: string[];
}

/** A row of `players`. `match` and `player` together identify the person. */
export interface Person {
  match: string;
  player: string;
  seat: number | null;
  host: boolean;
  state: "playing" | "away" | "watching" | "left" | "kicked";
  round_trip_ms: number | null;
  network: string;
  account: string;
  name: string;
  /** Only in a cluster. */
  server?: string;
}

export interface ActionResult {
  summary: string;
  saved?: boolean;
}

const TOKEN_KEY = "redoubt admin token";
const VIEW_TIMEOUT_MS = 5000;
/** An action's answer waits for the disk, and a trace's for its ticks. */
const ACTION_TIMEOUT_MS = 20_000;

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    reason: string,
  ) {
    super(`Refused: ${reason}.`);
  }
}

export function hasToken(): boolean {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

export function setToken(token: string | null): void {
  if (token === null) sessionStorage.removeItem(TOKEN_KEY);
  // A header cannot hold every character, and no token has those that it cannot.
  else sessionStorage.setItem(TOKEN_KEY, token.trim().replace(/[^!-~]/g, "?"));
}

export function keyOf({ match, player }: Person): string {
  return `${match}/${player}`;
}

/** With arguments it is an action, and without them a view. Every error has a message to show. */
export async function ask<Answer>(command: string, given?: Arguments): Promise<Answer> {
  const unknownOutcome = given ? " It may still carry this out: see the audit log." : "";
  const noAnswer = (): never => {
    throw new Error(`The server does not answer.${unknownOutcome}`);
  };
  const response = await fetch(new URL(`api/${command}`, import.meta.url), {
    method: given ? "POST" : "GET",
    headers: { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY) ?? ""}` },
    body: given && JSON.stringify(given),
    cache: "no-store",
    signal: AbortSignal.timeout(given ? ACTION_TIMEOUT_MS : VIEW_TIMEOUT_MS),
  }).catch(noAnswer);
  if (response.ok) return (await response.json().catch(noAnswer)) as Answer;

  const { status } = response;
  const reply = (await response.json().catch(() => null)) as { error?: { message: string } } | null;
  if (reply?.error) throw new Refusal(status, reply.error.message);
  // Only a proxy or a tunnel answers in another form.
  throw new Error(`The server cannot be reached (HTTP ${status}).${unknownOutcome}`);
}

export async function list<Item>(view: string): Promise<Item[]> {
  return (await ask<Record<string, Item[]>>(view))[view];
}
