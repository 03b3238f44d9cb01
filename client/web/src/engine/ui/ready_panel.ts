// Before the start: name, colour and readiness. The menu keeps the first two afterwards.
import { type Ask, NONE, Phase, type Send } from "redoubt-client";
import type { Match } from "../match/match";
import { type Profile, saveProfile } from "../settings";
import { element, onClick, setPressed, setText } from "./dom";
import { ProfileEditor } from "./profile";

export class ReadyPanel {
  private readonly editors: readonly ProfileEditor[];

  constructor(
    private readonly match: Match,
    goal: string,
    send: Send,
    ask: Ask,
  ) {
    const changeProfile = async (change: Partial<Profile>) => {
      // An empty name, or no colour, leaves that one as it is.
      const { accepted, reason } = await ask({
        type: "profile",
        name: "",
        colour: NONE,
        ...change,
      });
      if (accepted) saveProfile(change);
      return accepted ? null : reason;
    };
    this.editors = (match.spectating ? [] : ["#ready-panel .identity", "#menu .identity"]).map(
      (holder) => new ProfileEditor(element(holder), changeProfile, match.welcome.seats),
    );
    setText(element("#goal"), goal);
    element("#ready").hidden = match.spectating;
    onClick("#ready", () => send({ type: "ready", ready: !match.seat?.ready }));
    onClick("#start", () => send({ type: "start" }));
  }

  update(): void {
    const { latest, mayStart, roster, seat } = this.match;
    element("#ready-panel").hidden = latest?.phase !== Phase.Preparing;
    const present = roster.seats.filter(({ connected }) => connected);
    const ready = present.filter((other) => other.ready);
    setText(element("#readiness"), `${ready.length} of ${present.length} ready`);
    // For someone alone, Ready does the same.
    element("#start").hidden = !mayStart || roster.seats.length < 2;
    if (!seat) return;
    setPressed(element("#ready"), seat.ready);
    setText(element("#ready span"), seat.ready ? "✓ Ready" : "Ready");
    const taken = roster.seats.filter((other) => other !== seat).map(({ colour }) => colour);
    for (const editor of this.editors) editor.show(seat, taken);
  }
}
