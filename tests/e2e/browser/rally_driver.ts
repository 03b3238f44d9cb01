// Drives a page's car with its keyboard, going by what the server tells that page.
import type { Page } from "playwright-core";
import { decode } from "redoubt-client";
import { type OwnCar, readOwnCar, readSetup, readStatus, type Setup } from "redoubt-client/rally";
import { Quaternion, Vector3 } from "three";

export class RallyDriver {
  car: OwnCar | null = null;
  private setup: Setup | null = null;
  private team = 0;
  private readonly held = new Set<string>();

  /** Make it before the page joins a match. */
  constructor(private readonly page: Page) {
    page.on("websocket", (socket) => {
      socket.on("framereceived", ({ payload }) => {
        const message = decode(Uint8Array.from(Buffer.from(payload)));
        if (message?.type === "welcome") this.setup = readSetup(message);
        if (message?.type === "seatState") this.car = readOwnCar(message);
        if (message?.type === "snapshot") {
          const { standings } = readStatus(message);
          this.team = standings.find(({ car }) => car === this.car?.id)?.team ?? 0;
        }
      });
    });
  }

  /** Heads for the nearest flag, or carries one home, until the element shows. */
  async raceUntil(selector: string, topMps: number): Promise<void> {
    const shown = this.page
      .locator(selector)
      .waitFor({ timeout: 0 })
      .then(() => true);
    const pause = () => this.page.waitForTimeout(30).then(() => false);
    while (!(await Promise.race([shown, pause()]))) await this.hold(this.keys(topMps));
    await this.hold([]);
  }

  private keys(topMps: number): string[] {
    const { car, team } = this;
    const flag = car?.flags.find((each) => each.car === 0 || each.team !== team);
    const goal = car?.carrying ? this.setup?.homes[team - 1] : flag;
    if (!car || !goal) return [];
    const { x, y, z, w } = car.rotation;
    const seen = new Vector3(goal.x, car.position.y, goal.z)
      .sub(car.position)
      .applyQuaternion(new Quaternion(-x, -y, -z, w));
    // It allows for the turn that is still under way.
    const leftward = Math.atan2(seen.x, seen.z) - 0.2 * car.spin.y;
    const wantedMps = Math.abs(leftward) > 0.5 ? 8 : Math.min(topMps, 6 + seen.length() / 2);
    const spareMps = wantedMps - Math.hypot(car.velocity.x, car.velocity.z);
    const keys = {
      w: spareMps > 0,
      s: spareMps < -4,
      Shift: spareMps > 12,
      a: leftward > 0.1,
      d: leftward < -0.1,
    };
    return Object.entries(keys).flatMap(([key, isHeld]) => (isHeld ? [key] : []));
  }

  private async hold(keys: readonly string[]): Promise<void> {
    const { keyboard } = this.page;
    const changes = [
      ...[...this.held].filter((key) => !keys.includes(key)).map((key) => keyboard.up(key)),
      ...keys.filter((key) => !this.held.has(key)).map((key) => keyboard.down(key)),
    ];
    this.held.clear();
    for (const key of keys) this.held.add(key);
    await Promise.all(changes);
  }
}
