// The driver's controls, from the keyboard, a gamepad and the touch pads together.
import type { Controls } from "redoubt-client/rally";
import { MathUtils } from "three";
import { keyIsTaken } from "../../../engine/ui/hotkeys";
import { TouchPads } from "./touch_pads";

const KEYS = {
  forward: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  handbrake: ["Space"],
  boost: ["ShiftLeft", "ShiftRight"],
  reset: ["KeyR"],
};
export type Control = keyof typeof KEYS;

/** In the standard layout. */
const PAD_BUTTONS: Record<Control, number> = {
  forward: 7,
  back: 6,
  left: 14,
  right: 15,
  handbrake: 2,
  boost: 0,
  reset: 3,
};
const PAD_HORN = 1;
const DEAD_ZONE = 0.12;

/** It is gentle near the middle. */
export function stickSteer(axis: number): number {
  const travel = Math.max(0, (Math.abs(axis) - DEAD_ZONE) / (1 - DEAD_ZONE));
  return Math.sign(axis) * travel ** 1.5;
}

export class DriverControls {
  private readonly held = new Set<string>();
  /** Those that went down since the last input was sent, so that a brief tap counts. */
  private readonly tapped = new Set<string>();
  private readonly touch: TouchPads;
  private hornIsHeld = false;

  constructor(
    private readonly soundHorn: () => void,
    signal: AbortSignal,
  ) {
    this.touch = new TouchPads(signal);
    const codes = Object.values(KEYS).flat();
    const press = (event: KeyboardEvent) => {
      if (keyIsTaken(event) || !codes.includes(event.code)) return;
      // Space still presses a button that was reached with Tab.
      if (event.code === "Space" && document.activeElement?.matches("button")) return;
      event.preventDefault();
      this.held.add(event.code);
      this.tapped.add(event.code);
    };
    window.addEventListener("keydown", press, { signal });
    window.addEventListener("keyup", ({ code }) => this.held.delete(code), { signal });
    window.addEventListener(
      "blur",
      () => {
        this.held.clear();
      },
      { signal },
    );
  }

  /** Call it once in each frame. */
  read(): Controls {
    // The API is absent from a page that is not served securely.
    const pad =
      "getGamepads" in navigator ? navigator.getGamepads().find((each) => each?.connected) : null;
    const amount = (control: Control) =>
      Math.max(
        Number(KEYS[control].some((code) => this.held.has(code) || this.tapped.has(code))),
        Number(this.touch.holds(control)),
        pad?.buttons.at(PAD_BUTTONS[control])?.value ?? 0,
      );
    const steer =
      amount("right") - amount("left") + this.touch.steer + stickSteer(pad?.axes.at(0) ?? 0);
    const boost = amount("boost") > 0.5;
    const controls = {
      // One thumb cannot hold two pads, so the boost pad drives too.
      throttle: Math.max(amount("forward"), Number(this.touch.holds("boost"))) - amount("back"),
      steer: MathUtils.clamp(steer, -1, 1),
      handbrake: amount("handbrake") > 0.5,
      boost,
      reset: amount("reset") > 0.5,
    };
    const horn = pad?.buttons.at(PAD_HORN)?.pressed ?? false;
    if (horn && !this.hornIsHeld) this.soundHorn();
    this.hornIsHeld = horn;
    return controls;
  }

  /** Call it when the last reading has been used in a tick. */
  forgetTaps(): void {
    this.tapped.clear();
  }
}
