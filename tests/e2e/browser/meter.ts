// Measures the client's frames from outside, with a horde in view.
import type { Browser } from "playwright-core";
import { Player, SCREEN } from "./player";
import { openMatch, type Server } from "./server";

export interface Frame {
  /** Those for shadows too. */
  calls: number;
  /** Drawn as models or points. */
  enemies: number;
  /** In handling the messages since the frame before. */
  decodeMs: number;
  scriptMs: number;
}

declare global {
  interface Window {
    metered: Frame[];
  }
}

/** Runs in the page. It counts draw calls but drops them, as software rendering would hog the CPU. */
function installMeter(): void {
  localStorage.setItem("redoubt.quality", "high");
  const blank = (): Frame => ({ calls: 0, enemies: 0, decodeMs: 0, scriptMs: 0 });
  let frame = blank();
  let toScreen = true;
  let ofEnemies = false;
  window.metered = [];

  type Method = (this: WebGL2RenderingContext, ...args: unknown[]) => unknown;
  const wrap = (owner: object, name: string, make: (original: Method) => Method) =>
    Reflect.set(owner, name, make(Reflect.get(owner, name) as Method));
  const timed = (work: Method, part: "decodeMs" | "scriptMs"): Method =>
    function (...args) {
      const startMs = performance.now();
      work.apply(this, args);
      frame[part] += performance.now() - startMs;
      if (frame.calls === 0) return;
      window.metered.push(frame);
      frame = blank();
    };
  wrap(
    window,
    "requestAnimationFrame",
    (original) =>
      function (callback) {
        return original.call(this, timed(callback as Method, "scriptMs"));
      },
  );
  wrap(
    WebSocket.prototype,
    "addEventListener",
    (original) =>
      function (type, listener, options) {
        return original.call(this, type, timed(listener as Method, "decodeMs"), options);
      },
  );

  const gl = WebGL2RenderingContext.prototype;
  const drawsEnemies = new Map<unknown, boolean>();
  wrap(
    gl,
    "useProgram",
    (original) =>
      function (program) {
        // Only the shaders of the horde take a seed.
        ofEnemies =
          drawsEnemies.get(program) ?? this.getAttribLocation(program as WebGLProgram, "seed") >= 0;
        drawsEnemies.set(program, ofEnemies);
        return original.call(this, program);
      },
  );
  wrap(
    gl,
    "bindFramebuffer",
    (original) =>
      function (target, buffer) {
        toScreen = buffer === null;
        return original.call(this, target, buffer);
      },
  );
  wrap(gl, "clear", () => () => undefined);
  for (const name of [
    "drawArrays",
    "drawElements",
    "drawArraysInstanced",
    "drawElementsInstanced",
  ]) {
    wrap(gl, name, () => (...args) => {
      frame.calls++;
      if (toScreen && ofEnemies) frame.enemies += Number(args.at(-1));
    });
  }
}

/** Joins a campaign on the meadow that holds that many alive, builds, and zooms out over it all. */
export async function watchHorde(
  browser: Browser,
  server: Server,
  enemies: number,
): Promise<Player> {
  const link = await openMatch(server.url, { map: "meadow", rules: "campaign", enemies });
  const player = await Player.open(browser, link, installMeter);
  const { keyboard, mouse } = player.page;
  await player.sees("#credits", /\d/);
  for (let kind = 1; kind <= 7; kind++) {
    await keyboard.press(String(kind));
    for (const y of [0.35, 0.45, 0.6]) {
      await mouse.click(SCREEN.width * (0.2 + kind * 0.07), SCREEN.height * y);
    }
  }
  await keyboard.press("Escape");
  await mouse.move(SCREEN.width / 2, SCREEN.height / 2);
  await mouse.wheel(0, 800);
  return player;
}

/** Waits for that many more frames with at least that many enemies in view. */
export async function framesShowing(
  player: Player,
  enemies: number,
  count: number,
): Promise<Frame[]> {
  await player.page.evaluate(() => (window.metered = []));
  const frames = await player.page.waitForFunction(
    (wanted) => {
      const full = window.metered.filter((frame) => frame.enemies >= wanted.enemies);
      return full.length >= wanted.count && full;
    },
    { enemies, count },
    { polling: 250 },
  );
  return (await frames.jsonValue()) || [];
}
