// Mouse, fingers and keyboard, turned into moves of the camera and of the builder.
import { MathUtils, type Ray, Vector2, Vector3 } from "three";
import { element } from "../../../engine/ui/dom";
import { keyIsTaken } from "../../../engine/ui/hotkeys";
import type { CameraRig } from "../scene/camera_rig";
import type { Builder } from "./builder";
import { pinch } from "./pinch";

/** A press that moves less than this is a click. */
const CLICK_SLOP_PX = 5;
const TAP_SLOP_PX = 12;
/** A ghost takes any touch within a circle this wide, however small it is drawn. */
const FINGERTIP_PX = 44;
const TURN_PER_PX = 0.006;
const TURN_PER_S = 1.8;
const PAN_PER_S = 0.9;
const ZOOM_PER_S = 1.6;
const ZOOM_PER_PX = 0.0014;
const PX_PER_WHEEL_LINE = 33;
const LEFT_BUTTON = 0;
const RIGHT_BUTTON = 2;
/** Its bit in `buttons`. */
const RIGHT_BUTTON_HELD = 2;

// By position, so that the cluster is the same on every keyboard layout.
const KEYS = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  back: ["KeyS", "ArrowDown"],
  ahead: ["KeyW", "ArrowUp"],
  turnLeft: ["KeyQ"],
  turnRight: ["KeyE"],
  closer: ["Equal", "NumpadAdd"],
  farther: ["Minus", "NumpadSubtract"],
};

interface Drag {
  readonly mode: "pan" | "turn" | "line" | "ghost";
  readonly button: number;
  readonly startPx: Vector2;
  /** From the finger to the foot of the ghost that it holds, in the screen's axes from -1 to 1. */
  readonly grip?: Vector2;
  moved: boolean;
}

export class Controls {
  private readonly held = new Set<string>();
  private readonly pointer = new Vector2();
  private readonly pointerPx = new Vector2();
  /** Where each finger on the canvas is, by pointer id. */
  private readonly fingers = new Map<number, Vector2>();
  private hovering = false;
  private drag: Drag | null = null;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly rig: CameraRig,
    private readonly builder: Builder,
    /** Called after any input that may have changed the builder. */
    private readonly onChange: () => void,
    signal: AbortSignal,
  ) {
    const release = () => {
      this.held.clear();
      this.fingers.clear();
      this.drag = null;
      this.hovering = false;
      builder.abandonPlan();
    };
    canvas.addEventListener("pointermove", this.onMove, { signal });
    canvas.addEventListener("pointerup", this.onRelease, { signal });
    canvas.addEventListener("pointerleave", this.onLeave, { signal });
    canvas.addEventListener("pointercancel", release, { signal });
    // Markers float over the middle of the field, so the camera can be moved from them too.
    for (const surface of [canvas, element("#markers")]) {
      surface.addEventListener("pointerdown", this.onPress, { signal });
      surface.addEventListener("touchend", preventClick, { signal });
      surface.addEventListener("contextmenu", preventDefault, { signal });
      surface.addEventListener("wheel", this.onWheel, { signal, passive: false });
    }
    window.addEventListener("keydown", this.onKey, { signal });
    window.addEventListener("keyup", ({ code }) => this.held.delete(code), { signal });
    window.addEventListener("blur", release, { signal });
    window.addEventListener("click", this.onHotkey, { signal });
  }

  update(stepS: number): void {
    const { rig } = this;
    const pan = PAN_PER_S * stepS;
    rig.pan(this.axis(KEYS.left, KEYS.right) * pan, this.axis(KEYS.back, KEYS.ahead) * pan);
    rig.turn(this.axis(KEYS.turnLeft, KEYS.turnRight) * TURN_PER_S * stepS, 0);
    rig.zoom(Math.exp(this.axis(KEYS.closer, KEYS.farther) * ZOOM_PER_S * stepS));
  }

  /** Call it when the map has moved under a still pointer. */
  aim(): void {
    if (this.hovering) this.builder.aim(this.pointerRay());
  }

  /** A hotkey clicks its button, which may change what is in hand. A line under way is then dropped. */
  private readonly onHotkey = ({ detail: mouseClicks }: MouseEvent): void => {
    if (mouseClicks > 0) return;
    if (this.drag?.mode === "line" && !this.builder.laying) this.drag = null;
    this.aim();
  };

  private axis(negative: readonly string[], positive: readonly string[]): number {
    return Number(positive.some(this.isHeld)) - Number(negative.some(this.isHeld));
  }

  private readonly isHeld = (code: string): boolean => this.held.has(code);

  private pointerRay(): Ray {
    return this.rig.rayThrough(this.pointer.x, this.pointer.y);
  }

  private onScreen({ x, y }: Vector2): Vector2 {
    const { clientWidth, clientHeight } = this.canvas;
    return new Vector2((x / clientWidth) * 2 - 1, 1 - (y / clientHeight) * 2);
  }

  /** The angle that half a fingertip covers, in radians. */
  private get fingerReach(): number {
    const halfHeight = Math.tan(MathUtils.degToRad(this.rig.camera.fov / 2));
    return (FINGERTIP_PX * halfHeight) / this.canvas.clientHeight;
  }

  private gripOnGhost(): Vector2 | undefined {
    const foot = this.builder.ghostAlong(this.pointerRay(), this.fingerReach);
    return foot ? new Vector2().copy(foot.project(this.rig.camera)).sub(this.pointer) : undefined;
  }

  private track({ clientX, clientY, pointerType }: PointerEvent): void {
    this.pointer.copy(this.onScreen(this.pointerPx.set(clientX, clientY)));
    this.hovering = pointerType !== "touch";
  }

  /** Moves the ground that is under one pixel to another. */
  private slide(fromPx: Vector2, toPx: Vector2): void {
    const [from, to] = [fromPx, toPx].map((px) => {
      const { x, y } = this.onScreen(px);
      return this.rig.levelPoint(x, y, new Vector3());
    });
    this.rig.shift(from.x - to.x, from.z - to.z);
  }

  /** Two fingers pan, zoom and turn at once, whatever is in hand. */
  private moveFinger(finger: Vector2, toPx: Vector2): void {
    const [first, second] = this.fingers.values();
    if (finger !== first && finger !== second) return;
    const anchor = finger === first ? second : first;
    const { zoom, twist } = pinch(anchor, finger, toPx);
    this.slide(finger.clone().lerp(anchor, 0.5), toPx.clone().lerp(anchor, 0.5));
    this.rig.zoom(zoom);
    this.rig.turn(twist, 0);
  }

  /** Puts back what is in hand. A press that is still held then does nothing on its release. */
  private cancel(): void {
    if (this.drag?.mode === "line" || !this.drag?.moved) this.drag = null;
    this.builder.cancel();
  }

  private readonly onPress = (event: PointerEvent): void => {
    this.track(event);
    this.canvas.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") this.fingers.set(event.pointerId, this.pointerPx.clone());
    if (this.fingers.size > 1) {
      this.drag = null;
      this.builder.abandonPlan();
      return;
    }
    const { button } = event;
    const grip = event.pointerType === "touch" ? this.gripOnGhost() : undefined;
    if (button === LEFT_BUTTON && event.target !== this.canvas && !grip) {
      // It counts as moved from the start, so that its release builds and selects nothing.
      this.drag = { mode: "pan", button, startPx: this.pointerPx.clone(), moved: true };
      return;
    }
    const laying = button === LEFT_BUTTON && this.builder.beginLine(this.pointerRay());
    const mode = laying ? "line" : grip ? "ghost" : button === RIGHT_BUTTON ? "turn" : "pan";
    this.drag = { mode, button, startPx: this.pointerPx.clone(), grip, moved: false };
  };

  private readonly onMove = (event: PointerEvent): void => {
    // A second mouse button comes as a move, with no pointerdown of its own.
    if (this.drag?.button === LEFT_BUTTON && event.buttons & RIGHT_BUTTON_HELD) {
      this.cancel();
      this.onChange();
    }
    const { drag, pointerPx, rig } = this;
    const finger = this.fingers.get(event.pointerId);
    const beforePx = pointerPx.clone();
    this.track(event);
    if (finger && this.fingers.size > 1) this.moveFinger(finger, pointerPx);
    finger?.copy(pointerPx);
    if (drag)
      drag.moved ||= pointerPx.distanceTo(drag.startPx) > (finger ? TAP_SLOP_PX : CLICK_SLOP_PX);
    if (drag?.moved && drag.mode === "pan") {
      this.slide(beforePx, pointerPx);
    } else if (drag?.moved && drag.mode === "turn") {
      rig.turn((beforePx.x - pointerPx.x) * TURN_PER_PX, (pointerPx.y - beforePx.y) * TURN_PER_PX);
    } else if (drag?.moved && drag.grip) {
      const { x, y } = drag.grip.clone().add(this.pointer);
      this.builder.placeGhost(rig.rayThrough(x, y));
    }
    if (this.hovering || drag?.mode === "line") this.builder.aim(this.pointerRay());
  };

  private readonly onRelease = (event: PointerEvent): void => {
    const { drag } = this;
    const tapped = this.fingers.delete(event.pointerId);
    this.drag = null;
    if (!drag || (drag.moved && drag.mode !== "line")) return;
    this.track(event);
    if (tapped) this.builder.tap(this.pointerRay(), this.fingerReach);
    else if (drag.button === LEFT_BUTTON) this.builder.confirm(this.pointerRay());
    else if (drag.button === RIGHT_BUTTON) this.builder.cancel();
    this.onChange();
  };

  private readonly onLeave = ({ pointerType }: PointerEvent): void => {
    // A finger leaves after every tap, and its ghost has to stay.
    if (pointerType === "touch") return;
    this.hovering = false;
    this.builder.abandonPlan();
  };

  private readonly onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PX_PER_WHEEL_LINE;
    this.rig.zoom(Math.exp(event.deltaY * scale * ZOOM_PER_PX));
  };

  private readonly onKey = (event: KeyboardEvent): void => {
    const { code } = event;
    if (event.repeat || keyIsTaken(event)) return;
    this.held.add(code);
    if (code === "Escape") {
      this.cancel();
    } else if (code === "KeyG" && this.hovering) {
      this.builder.ping(this.pointerRay());
    } else if (code === "KeyH" || code === "Home") {
      this.rig.goHome();
    }
    this.onChange();
  };
}

/**
 * A browser follows a tap with a click on whatever is there by then, which may be the Sell button
 * of the card that the tap has just opened. That click is also what takes the focus from a field.
 */
function preventClick(event: TouchEvent): void {
  if (event.cancelable) event.preventDefault();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

function preventDefault(event: Event): void {
  event.preventDefault();
}
