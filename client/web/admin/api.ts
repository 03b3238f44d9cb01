// The routes under /admin/api. The token is kept for as long as this tab is open.

export type Arguments = Record<string, string | number | boolean>;

export interface Status {
  matches: number;
  players: number;
  spectators: number;
  draining: boolean;
  records_on_disk: boolean;
  unsaved_changes: number;
}

export interface Deed {
  summary: string;
  saved?: boolean;
}

const TOKEN_KEY = "redoubt admin token";

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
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

/** With arguments it is an action, and without them a view. */
export async function call(command: string, given?: Arguments): Promise<Response> {
  const response = await fetch(`/admin/api/${command}`, {
    method: given ? "POST" : "GET",
    headers: { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY) ?? ""}` },
    body: given && JSON.stringify(given),
    cache: "no-store",
  });
  if (response.ok) return response;
  const { error } = (await response.json()) as { error: { message: string } };
  throw new Refusal(response.status, error.message);
}

export async function ask<Answer>(command: string, given?: Arguments): Promise<Answer> {
  return (await (await call(command, given)).json()) as Answer;
}
