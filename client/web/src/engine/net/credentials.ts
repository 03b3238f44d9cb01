// This tab's password or signed ticket, for a server that requires one.
import { tabStore } from "../settings";

const KEY = "redoubt.pass.1";

export interface Credentials {
  readonly password: string;
  readonly ticket: string;
}

/** For this page, in case storage is forbidden. */
let current: string | null = null;

/** Both are empty if there is none. */
export function savedCredentials(): Credentials {
  const fields = new URLSearchParams(current ?? tabStore.get(KEY) ?? "");
  return { password: fields.get("password") ?? "", ticket: fields.get("ticket") ?? "" };
}

/** It replaces any earlier one, of either kind. */
export function saveCredential(kind: keyof Credentials, secret: string): void {
  current = new URLSearchParams({ [kind]: secret }).toString();
  tabStore.set(KEY, current);
}

/** The name that a ticket gives its holder, or "". It is for display: only the server verifies it. */
export function nameInTicket(ticket: string): string {
  try {
    const payload = atob(ticket.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    const json = new TextDecoder().decode(Uint8Array.from(payload, (byte) => byte.charCodeAt(0)));
    const { name } = JSON.parse(json) as { name?: unknown };
    return typeof name === "string" ? name.trim() : "";
  } catch {
    return "";
  }
}

/** The headers that carry the credentials to the HTTP routes. */
export function authorization({ password, ticket }: Credentials): Record<string, string> {
  const secret = ticket || password;
  return secret === "" ? {} : { Authorization: `Bearer ${encodeURIComponent(secret)}` };
}
