// The server's HTTP routes. Each call throws an Error whose message a player can read.

export interface Offer {
  readonly name: string;
  readonly description: string;
}

export interface Catalog {
  readonly maps: readonly Offer[];
  readonly rules: readonly Offer[];
  readonly default_map: string;
  readonly default_rules: string;
}

export interface Order {
  readonly map: string;
  readonly rules: string;
  readonly difficulty: string;
  readonly private: boolean;
}

export interface Listing {
  readonly id: string;
  readonly map: string;
  readonly rules: string;
  readonly difficulty: string;
  readonly state: "lobby" | "running" | "paused" | "ended";
  readonly wave: number;
  readonly players: number;
  readonly spectators: number;
}

async function call<Reply>(route: string, request?: RequestInit): Promise<Reply> {
  const response = await fetch(route, request).catch(() => {
    throw new Error("The server does not answer.");
  });
  const reply: unknown = await response.json().catch(() => null);
  if (response.ok && reply) return reply as Reply;
  const message = (reply as { error?: { message: string } } | null)?.error?.message;
  throw new Error(message ?? `The server answered with status ${response.status}.`);
}

export function fetchCatalog(): Promise<Catalog> {
  return call("api/catalog");
}

export async function listMatches(): Promise<readonly Listing[]> {
  return (await call<{ matches: Listing[] }>("api/matches")).matches;
}

export function createMatch(order: Order): Promise<Listing> {
  return call("api/matches", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(order),
  });
}

export function previewUrl(map: string): string {
  return `api/maps/${encodeURIComponent(map)}.png`;
}
