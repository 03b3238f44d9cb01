// Tower defense's own panels.
import type { Seat } from "redoubt-client";
import { element, onClick, setPressed } from "../../../engine/ui/dom";
import { showIcon } from "../../../engine/ui/icons";
import type { Builder, SendCommand } from "../input/builder";
import type { DefenseState } from "../state";
import { BuildBar } from "./build_bar";
import { ChoicePanel } from "./choice_panel";
import { Gifts } from "./gifts";
import { Hints } from "./hints";
import { ICONS } from "./icons";
import { NextWave } from "./next_wave";
import { showObjectives } from "./objectives";
import { Progress } from "./progress";
import { StructureCard } from "./structure_card";

export class DefenseHud {
  readonly choice: ChoicePanel;
  private readonly progress: Progress;
  private readonly nextWave: NextWave;
  private readonly gifts: Gifts;
  private readonly buildBar: BuildBar;
  private readonly card: StructureCard;
  private readonly hints: Hints;

  constructor(
    private readonly state: DefenseState,
    private readonly builder: Builder,
    send: SendCommand,
    selectedSeat: () => Seat | undefined,
  ) {
    this.choice = new ChoicePanel(state, send);
    this.progress = new Progress(state);
    this.nextWave = new NextWave(state, send);
    this.gifts = new Gifts(state, send, selectedSeat);
    this.buildBar = new BuildBar(state, builder);
    this.card = new StructureCard(state, builder);
    this.hints = new Hints(state, builder);
    showIcon(element("#ping .icon"), "ping", ICONS);
    element("#ping").hidden = state.match.spectating;
    onClick("#ping", () => {
      builder.togglePing();
    });
  }

  readonly update = (): void => {
    const { latest } = this.state;
    if (!latest) return;
    setPressed(element("#ping"), this.builder.pinging);
    this.progress.update(latest);
    this.nextWave.update(latest);
    this.gifts.update();
    this.buildBar.update();
    this.card.update(this.buildBar.hovered);
    this.hints.update();
    showObjectives(this.state);
    this.choice.update(latest);
  };
}
