// WebKitGTK's MiniBrowser, driven by Selenium through WebKitWebDriver.
import { setTimeout as sleep } from "node:timers/promises";
import { Builder } from "selenium-webdriver";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { type Driver, findProgram, type Launch, WINDOW } from "./driver";
import { freePort } from "./front";

const LAUNCH_TRIES = 5;
const LAUNCH_PATIENCE_MS = 10_000;

/** The driver sometimes never answers while it opens its window, so each try has a time limit. */
export async function launchWebKit(launch: Launch): Promise<Driver> {
  for (let tries = 0; tries < LAUNCH_TRIES; tries++) {
    const driver = await tryLaunch(launch);
    if (driver) return driver;
    console.error("WebKit did not start in time.");
  }
  throw new Error(`WebKit did not start in ${LAUNCH_TRIES} tries.`);
}

async function tryLaunch({ proxyPort, env }: Launch): Promise<Driver | null> {
  const port = await freePort();
  const service = new DriverService(findProgram("WebKitWebDriver"), {
    loopback: true,
    port,
    args: [`--port=${port}`, "--host=127.0.0.1"],
    env,
  });
  const late = sleep(LAUNCH_PATIENCE_MS, null, { ref: false });
  const driver = await Promise.race([openWindow(service, proxyPort), late]);
  if (!driver) await service.kill();
  return driver;
}

async function openWindow(service: DriverService, proxyPort: number): Promise<Driver> {
  const proxy = `127.0.0.1:${proxyPort}`;
  const browser = await new Builder()
    .disableEnvironmentOverrides()
    .usingServer(await service.start())
    .withCapabilities({
      browserName: "MiniBrowser",
      proxy: { proxyType: "manual", httpProxy: proxy, sslProxy: proxy, noProxy: ["127.0.0.1"] },
    })
    .build();
  await browser.manage().window().setRect(WINDOW);
  return {
    version: (await browser.getCapabilities()).getBrowserVersion() ?? "",
    goto: (url) => browser.get(url),
    evaluate: (script, text = "") => browser.executeScript(script, text),
    drag(first, ...rest) {
      const actions = browser.actions({ async: true }).move(first).press();
      for (const pixel of rest) actions.move(pixel);
      return actions.release().perform();
    },
    pressKey: (key) => browser.actions({ async: true }).sendKeys(key).perform(),
    screenshot: async () => Buffer.from(await browser.takeScreenshot(), "base64"),
    async close() {
      await browser.quit().finally(() => service.kill());
    },
  };
}
