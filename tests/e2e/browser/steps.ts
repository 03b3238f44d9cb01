// Steps that the tests of players, hosts and tickets share.
import type { Player } from "./player";

/** Types a name in the lobby, and follows the link. */
export async function goAs({ page }: Player, name: string, link: string): Promise<void> {
  const lobby = new URL(".", link).href;
  if (page.url() !== lobby) await page.goto(lobby);
  await page.fill("#identity input", name);
  await page.keyboard.press("Enter");
  await page.goto(link);
}

/** Leaves for the lobby, and then forgets what a new tab, or else another browser, would not know. */
export async function become({ page }: Player, what: "new tab" | "new browser"): Promise<void> {
  await page.goto(new URL(".", page.url()).href);
  await page.evaluate((everything) => {
    sessionStorage.clear();
    if (everything) localStorage.clear();
  }, what === "new browser");
  await page.reload();
}

export function rowOf(name: string): string {
  return `.standing:has(.name:text-is("${name}"))`;
}

export function gone({ page }: Player, selector: string): Promise<void> {
  return page.locator(selector).waitFor({ state: "hidden" });
}

/** Builds a gun on the left of the yard, and upgrades it. That is all that it takes to win a drill. */
export async function buildWinningGun(player: Player): Promise<void> {
  const spot = { x: 0.4, y: 0.485 };
  await player.press(".kind");
  await player.point(spot);
  await player.touch(spot);
  await player.press(".kind");
  await player.sees("#credits", /^20\d$/);
  await player.touch(spot);
  await player.press("#upgrade");
  await player.sees("#credits", /^5\d$/);
  await player.page.keyboard.press("Escape");
}
