// The dialog behind each button, and the command that it sends.
import { setText } from "../src/engine/ui/dom";
import { type ActionResult, type Arguments, ask, keyOf, list, type Person } from "./api";
import { BanPreview } from "./ban_preview";
import { openDialog } from "./dialog";
import { checkbox, durationField, type Field, textField } from "./fields";
import { complain, say } from "./message";
import { showName } from "./text";

const reason = () => textField("reason", "Reason, which they are told");
const takeDown = () => checkbox("undo", "Take down what they built");

interface Action {
  readonly command: string;
  readonly title: string;
  readonly fields?: readonly Field[];
  /** The arguments that come from the row. */
  readonly known?: Arguments;
  readonly preview?: BanPreview;
  /** Redraws what the dialog says of people. */
  readonly follow?: () => void;
}

function describe({ player, match, seat, state, network, account }: Person): string {
  const facts = [`Player ${player} of match ${match}`, seat ? `${state} in seat ${seat}` : state];
  if (network !== "") facts.push(`at ${network}`);
  if (account !== "") facts.push(`account ${showName(account)}`);
  return `${facts.join(", ")}.`;
}

export class Actions {
  private people: readonly Person[] = [];
  private follow: (() => void) | undefined;

  constructor(private readonly refresh: () => void) {}

  /** Keeps an open dialog up to date. */
  setPeople(people: readonly Person[]): void {
    this.people = people;
    this.follow?.();
  }

  /** Without a match, it is for all of them. */
  announce(match?: string): void {
    this.open({
      command: "announce",
      title: `Announce in ${match ?? "every match"}`,
      fields: [textField("text", "Text", true)],
      known: match === undefined ? {} : { match },
    });
  }

  end(match: string): void {
    const title = `End match ${match}?`;
    this.open({ command: "end", title, fields: [reason()], known: { match } });
  }

  drain(): void {
    this.open({ command: "drain", title: "Refuse new matches, and then stop the server?" });
  }

  lift(id: string): void {
    this.open({ command: "unban", title: `Lift ban ${id}?`, known: { id } });
  }

  undo(person: Person): void {
    this.open(this.onPerson("undo", "Take down the builds of", person, []));
  }

  kick(person: Person): void {
    this.open(this.onPerson("kick", "Kick", person, [reason(), takeDown()]));
  }

  banPerson(person: Person): void {
    // The server bans the network that they have by then, which a reconnection may change.
    const scopeOf = (people: readonly Person[]) =>
      people.find((one) => keyOf(one) === keyOf(person)) ?? person;
    const preview = new BanPreview(scopeOf, person);
    const fields = [reason(), durationField(), takeDown(), preview];
    this.open({ ...this.onPerson("ban", "Ban", person, fields), preview });
  }

  banNetworkOrAccount(): void {
    const network = textField("network", "Address or range");
    const account = textField("account", "Account");
    const preview = new BanPreview(() => ({
      network: "",
      account: "",
      ...network.read(),
      ...account.read(),
    }));
    for (const { element } of [network, account]) {
      element.addEventListener("input", () => this.follow?.());
    }
    const fields = [network, account, reason(), durationField(), preview];
    this.open({ command: "ban", title: "Ban a network or an account", fields, preview });
  }

  private onPerson(command: string, verb: string, person: Person, fields: Field[]): Action {
    const { match, player, name } = person;
    const about = document.createElement("p");
    about.className = "about";
    return {
      command,
      title: `${verb} “${showName(name || "Spectator")}”?`,
      fields: [{ element: about, read: () => ({}) }, ...fields],
      known: { match, player },
      follow: () => {
        const now = this.people.find((one) => keyOf(one) === keyOf(person));
        const renamed = now && now.name !== name ? ` Now called “${showName(now.name)}”.` : "";
        setText(about, now ? describe(now) + renamed : "The server no longer lists them.");
      },
    };
  }

  private open({ command, title, fields = [], known, preview, follow }: Action): void {
    const submit = async (given: Arguments, closed: AbortSignal) => {
      if (preview) preview.check(await list<Person>("players"));
      if (closed.aborted) return;
      const { summary, saved } = await ask<ActionResult>(command, { ...given, ...known });
      say(saved === false ? `${summary} This is not on disk.` : summary);
      this.refresh();
    };
    const redraw = () => {
      follow?.();
      preview?.show(this.people);
    };
    this.follow = redraw;
    redraw();
    say("");
    openDialog({ title, fields, submit, onLateFailure: complain }).addEventListener("abort", () => {
      if (this.follow === redraw) this.follow = undefined;
    });
    if (follow ?? preview) this.refresh();
  }
}
