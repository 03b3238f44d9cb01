// The ground's texture reaches the screen, compressed or not, and a match can do without it.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { PNG } from "pngjs";
import { browserFor } from "./browser";
import { type Area, fewFrames, grass, type Hue, noPicture, Player } from "./player";
import { openMatch, serverFor, startServer } from "./server";

// Places on the opening view of fixtures/yard.toml.
const THE_ROAD = { x: 305, y: 150, width: 30, height: 50 };
const NORTH_WEST = { x: 200, y: 110, width: 60, height: 30 };
const NORTH_EAST = { x: 380, y: 110, width: 60, height: 30 };
const SOUTH_WEST = { x: 130, y: 290, width: 60, height: 30 };

const half = ({ width, height }: Area) => (width * height) / 2;

const earth: Hue = (red, green, blue) => red > green + 10 && green > blue;
const purple: Hue = (red, green, blue) => Math.min(red, blue) > green + 60;
const blue: Hue = (red, green, value) => value > Math.max(red, green) + 60;
const yellow: Hue = (red, green, value) => Math.min(red, green) > value + 90;

declare global {
  interface Window {
    /** The width of each level that the page has handed over as DXT1. */
    compressedLevels: number[];
  }
}

/** Runs in the page. */
function watchUploads(): void {
  const RGB_DXT1 = 0x83f0;
  const gl = WebGL2RenderingContext.prototype;
  const upload = Reflect.get(gl, "compressedTexSubImage2D") as (...args: number[]) => void;
  window.compressedLevels = [];
  Reflect.set(
    gl,
    "compressedTexSubImage2D",
    function (this: WebGL2RenderingContext, ...args: number[]) {
      upload.apply(this, args);
      if (args[6] === RGB_DXT1 && this.getError() === this.NO_ERROR)
        window.compressedLevels.push(args[4]);
    },
  );
}

/** Runs in the page, which is then like most phones. */
function hideS3tc(): void {
  const gl = WebGL2RenderingContext.prototype;
  const find = Reflect.get(gl, "getExtension") as (name: string) => unknown;
  Reflect.set(gl, "getExtension", function (this: WebGL2RenderingContext, name: string) {
    return name.includes("s3tc") ? null : find.call(this, name);
  });
}

async function opener(t: TestContext) {
  const browser = await browserFor(t);
  return async (url: string, ...prepare: (() => void)[]) => {
    const player = await Player.open(browser, url, [fewFrames, noPicture, ...prepare]);
    await player.sees("#credits", /\d/);
    await player.hidePanels();
    return player;
  };
}

/** Blue in the north-west, purple in the north-east, and yellow in the south. */
function flag(): Buffer {
  const png = new PNG({ width: 30, height: 20 });
  for (let i = 0; i < 600; i++) {
    const north = i % 30 < 15 ? [20, 20, 200] : [200, 20, 200];
    png.data.set([...(i < 300 ? north : [220, 220, 20]), 255], 4 * i);
  }
  return PNG.sync.write(png);
}

test("the baked ground is drawn from DXT1, and the same without the extension", async (t) => {
  const server = await serverFor(t, "yard", "skirmish");
  const open = await opener(t);
  const look = async (name: string, ...prepare: (() => void)[]) => {
    const player = await open(await openMatch(server.url), watchUploads, ...prepare);
    // Only the texture has a road before anyone has walked there.
    await player.seesPixels(name, half(THE_ROAD), earth, THE_ROAD);
    await player.seesPixels(name, half(NORTH_WEST), grass, NORTH_WEST, NORTH_EAST, SOUTH_WEST);
    const { data } = PNG.sync.read(await player.screenshot(name));
    const levels = await player.page.evaluate(() => window.compressedLevels);
    assert.deepEqual(player.faults, []);
    await player.page.close();
    return { data, levels };
  };

  const compressed = await look("ground-compressed");
  const fallback = await look("ground-fallback", hideS3tc);
  assert.deepEqual(compressed.levels, [512, 256, 128, 64, 32, 16, 8, 4, 2, 1]);
  assert.deepEqual(fallback.levels, []);
  // The route's arrows and the flags move.
  const unlike = compressed.data.filter((value, i) => Math.abs(value - fallback.data[i]) > 6);
  assert.ok(unlike.length < compressed.data.length / 50, `${unlike.length} values differ.`);
});

test("a browser may keep a texture for good, but must ask which one a map has", async (t) => {
  const server = await serverFor(t, "yard", "skirmish");
  const listing = await fetch(`${server.url}api/textures?map=yard`);
  const { texture } = (await listing.json()) as { texture: { hash: string } };
  const caching = async (part: number) => {
    const url = `${server.url}api/textures/${texture.hash}/${part}`;
    return (await fetch(url, { method: "HEAD" })).headers.get("Cache-Control");
  };
  assert.equal(listing.headers.get("Cache-Control"), "no-cache");
  assert.equal(await caching(0), "private, max-age=31536000, immutable");
  assert.equal(await caching(1), "no-cache");
});

test("a map's own image lies the right way round, and its match outlives the map", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "redoubt-data-"));
  const maps = join(folder, "maps");
  const yard = readFileSync("tests/e2e/browser/fixtures/yard.toml", "utf8");
  mkdirSync(maps);
  writeFileSync(join(maps, "flag.png"), flag());
  writeFileSync(join(maps, "the fair.toml"), `ground_image = "flag.png"\n${yard}`);
  let server = await startServer("yard", "skirmish", [`--data-dir=${folder}`]);
  t.after(async () => {
    await server.stop("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  const open = await opener(t);

  const link = await openMatch(server.url, { map: "the fair" });
  const player = await open(link);
  await player.seesPixels("ground-image", half(NORTH_WEST), blue, NORTH_WEST);
  await player.seesPixels("ground-image", half(NORTH_EAST), purple, NORTH_EAST);
  await player.seesPixels("ground-image", half(SOUTH_WEST), yellow, SOUTH_WEST);
  assert.deepEqual(player.faults, []);
  await player.page.close();

  await server.stop();
  rmSync(maps, { recursive: true });
  server = await startServer("yard", "skirmish", [`--data-dir=${folder}`]);
  const late = await open(server.url + new URL(link).search);
  await late.seesPixels("ground-unhosted", half(NORTH_WEST), grass, NORTH_WEST, SOUTH_WEST);
  assert.deepEqual(late.faults, []);
});
