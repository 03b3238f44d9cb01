// The server's HTTP routes.

interface Reply {
  readonly id?: string;
  readonly error?: { readonly message: string };
}

/** Returns the new match's id. Throws an Error whose message a player can read. */
export async function createMatch(): Promise<string> {
  const response = await fetch("api/matches", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: "{}",
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  const reply = (await response.json().catch(() => ({}))) as Reply;
  if (response.ok && reply.id !== undefined) return reply.id;
  throw new Error(reply.error?.message ?? `The server answered with status ${response.status}.`);
}
