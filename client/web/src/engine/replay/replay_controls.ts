// The bar that plays, seeks and speeds up a replay.
import { element, fillIn, find, onClick, setPressed } from "../ui/dom";
import { minutes } from "../ui/format";
import { showIcon } from "../ui/icons";
import { type ReplayPlayer, SPEEDS } from "./replay_player";

const SKIP_S = 10;

export class ReplayControls {
  private readonly root = element("#replay-controls");
  private readonly slider = find("#seek", HTMLInputElement);
  private readonly speeds: readonly HTMLElement[];

  constructor(
    private readonly replayPlayer: ReplayPlayer,
    private readonly ticksPerSecond: number,
  ) {
    const { slider } = this;
    const { start_tick, last_tick } = replayPlayer.index;
    slider.max = String(last_tick - start_tick);
    slider.addEventListener("input", () => {
      replayPlayer.seek(start_tick + slider.valueAsNumber);
    });
    // While it has the focus, the keys are its own.
    slider.addEventListener("pointerup", () => {
      slider.blur();
    });
    onClick("#play", () => {
      replayPlayer.toggle();
    });
    for (const [button, direction] of Object.entries({ "#skip-back": -1, "#skip-on": 1 })) {
      onClick(button, () => {
        replayPlayer.seek(replayPlayer.tick + direction * SKIP_S * ticksPerSecond);
      });
    }
    this.speeds = SPEEDS.map((speed, place) => {
      const button = element("#speeds").appendChild(document.createElement("button"));
      button.textContent = `${speed}×`;
      button.title = `${speed} times the speed (${place + 1})`;
      button.dataset.keys = `Digit${place + 1}`;
      onClick(button, () => {
        replayPlayer.speed = speed;
      });
      return button;
    });
    this.root.hidden = false;
  }

  update(): void {
    const { root, slider, replayPlayer } = this;
    const { tick, index, playing, waiting, speed } = replayPlayer;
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
