// The bar that plays, seeks and speeds up a replay.
import { element, fillIn, find, onClick, setPressed } from "../ui/dom";
import { showIcon } from "../ui/icons";
import { minutes } from "../ui/format";
import { type Projector, SPEEDS } from "./replay_player";

const SKIP_S = 10;

export class Transport {
  private readonly root = element("#transport");
  private readonly slider = find("#seek", HTMLInputElement);
  private readonly speeds: readonly HTMLElement[];

  constructor(
    private readonly projector: Projector,
    private readonly ticksPerSecond: number,
  ) {
    const { slider } = this;
    const { start_tick, last_tick } = projector.index;
    slider.max = String(last_tick - start_tick);
    slider.addEventListener("input", () => {
      projector.seek(start_tick + slider.valueAsNumber);
    });
    // While it has the focus, the keys are its own.
    slider.addEventListener("pointerup", () => {
      slider.blur();
    });
    onClick("#play", () => {
      projector.toggle();
    });
    for (const [button, direction] of Object.entries({ "#skip-back": -1, "#skip-on": 1 })) {
      onClick(button, () => {
        projector.seek(projector.tick + direction * SKIP_S * ticksPerSecond);
      });
    }
    this.speeds = SPEEDS.map((speed, place) => {
      const button = element("#speeds").appendChild(document.createElement("button"));
      button.textContent = `${speed}×`;
      button.title = `${speed} times the speed (${place + 1})`;
      button.dataset.keys = `Digit${place + 1}`;
      onClick(button, () => {
        projector.speed = speed;
      });
      return button;
    });
    this.root.hidden = false;
  }

  update(): void {
    const { root, slider, projector } = this;
    const { tick, index, playing, waiting, speed } = projector;
    const [now, length] = [tick, index.last_tick].map((at) =>
      minutes(Math.floor((at - index.start_tick) / this.ticksPerSecond)),
    );
    fillIn(root, { now, length });
    slider.valueAsNumber = Math.round(tick - index.start_tick);
    slider.setAttribute("aria-valuetext", now);
    showIcon(element("#play .icon"), playing ? "pause" : "resume");
    element("#play").setAttribute("aria-label", playing ? "Pause" : "Play");
    root.setAttribute("aria-busy", String(waiting));
    this.speeds.forEach((button, place) => {
      setPressed(button, SPEEDS[place] === speed);
    });
  }
}
