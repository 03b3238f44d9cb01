// WebKitGTK's MiniBrowser, driven by Selenium through WebKitWebDriver.
import { Builder } from "selenium-webdriver";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { type Driver, findProgram, type Launch, WINDOW } from "./driver";
import { freePort } from "./front";

export async function launchWebKit({ proxyPort, env }: Launch): Promise<Driver> {
  const port = await freePort();
  const service = new DriverService(findProgram("WebKitWebDriver"), {
    loopback: true,
    port,
    args: [`--port=${port}`, "--host=127.0.0.1"],
    env,
  });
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
