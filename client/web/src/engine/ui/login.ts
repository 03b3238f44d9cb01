// Asks for a password or a ticket, wherever the server requires one.
import { destinationOf } from "../net/address";
import { ApiError, fetchCatalog } from "../net/api";
import { saveCredential, savedCredentials } from "../net/credentials";
import type { StatusCard } from "./status_card";

/**
 * Resolves once there is a new password to try, and so never on a server that takes only tickets.
 * `complaint` is the server's message about the last credentials.
 */
export async function askForCredentials(statusCard: StatusCard, complaint: string): Promise<void> {
  const { password, ticket } = savedCredentials();
  const fault = password || ticket ? complaint : "";
  const { access } = await fetchCatalog().catch(() => ({ access: ticket ? "ticket" : "password" }));
  if (access === "ticket") {
    const advice = "Sign in at the site that hosts it, and follow the link that you get there.";
    const watching = destinationOf(location.href)?.spectator;
    const title = watching ? "You need a ticket to watch" : "This server needs a ticket";
    const rule = watching ? "A spectator needs a valid one for each match, a rematch too." : "";
    statusCard.explain({
      title,
      text: [fault, rule, advice].filter(Boolean).join(" "),
      actions: [],
    });
    return new Promise(() => undefined);
  }
  const otherWay = access === "either" ? ", or for a link with a ticket" : "";
  saveCredential(
    "password",
    await statusCard.askPassword(`Ask its host for it${otherWay}.`, fault),
  );
}

/** Repeats a call of the HTTP routes until the server accepts the credentials. */
export async function withLogin<Reply>(
  statusCard: StatusCard,
  call: () => Promise<Reply>,
): Promise<Reply> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 401) throw error;
      await askForCredentials(statusCard, error.message);
      statusCard.hide();
    }
  }
}
