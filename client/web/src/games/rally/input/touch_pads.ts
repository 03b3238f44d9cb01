// The pads of a touch screen: a steering strip for one thumb, and pedals for the other.
import { MathUtils } from "three";
import { element } from "../../../engine/ui/dom";

/** Full lock is this share of the way from the strip's middle to its end. */
const FULL_LOCK_SHARE = 0.7;

export class TouchPads {
  steer = 0;
  private readonly strip = element("#rally-steer");
  /** By pointer: the control that it is over. A thumb may slide from one pedal to the next. */
  private readonly pedals = new Map<number, string | undefined>();
  private steering: number | null = null;

  constructor(signal: AbortSignal) {
    const pads = element("#rally-pads");
    pads.addEventListener("pointerdown", this.press, { signal });
    pads.addEventListener(
      "contextmenu",
      (event) => {
        event.preventDefault();
      },
      { signal },
    );
    window.addEventListener("pointermove", this.move, { signal });
    window.addEventListener("pointerup", this.lift, { signal });
    window.addEventListener("pointercancel", this.lift, { signal });
  }

  holds(control: string): boolean {
    return [...this.pedals.values()].includes(control);
  }

  private readonly press = (event: PointerEvent): void => {
    if (this.strip.contains(event.target as Node)) this.steering = event.pointerId;
    else this.pedals.set(event.pointerId, undefined);
    this.move(event);
  };

  private readonly move = ({ pointerId, clientX, clientY }: PointerEvent): void => {
    if (pointerId === this.steering) {
      const { left, width } = this.strip.getBoundingClientRect();
      this.setSteer(MathUtils.clamp(((2 * (clientX - left)) / width - 1) / FULL_LOCK_SHARE, -1, 1));
    } else if (this.pedals.has(pointerId)) {
      const pedal = document
        .elementFromPoint(clientX, clientY)
        ?.closest<HTMLElement>("[data-control]");
      if (pedal) this.pedals.set(pointerId, pedal.dataset.control);
    }
  };

  private readonly lift = ({ pointerId }: PointerEvent): void => {
    this.pedals.delete(pointerId);
    if (pointerId !== this.steering) return;
    this.steering = null;
    this.setSteer(0);
  };

  private setSteer(steer: number): void {
    this.steer = steer;
    this.strip.style.setProperty("--steer", String(steer));
  }
}
