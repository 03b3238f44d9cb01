// The system's Firefox, driven by Playwright over WebDriver BiDi. Debian has no geckodriver.
import { firefox } from "playwright-core";
import { type Driver, findProgram, type Launch, WINDOW } from "./driver";

/** Playwright's profile already turns off updates, telemetry and safe browsing. */
const QUIET = {
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.trr.mode": 5,
  "dom.push.connection.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

export async function launchFirefox({ proxyPort, env }: Launch): Promise<Driver> {
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("firefox-esr", "firefox"),
    headless: false,
    // Without this variable, a release ignores "services.settings.server".
    env: { ...env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    firefoxUserPrefs: {
      ...QUIET,
      "network.proxy.type": 1,
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": proxyPort,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": proxyPort,
    },
  });
  const page = await browser.newPage({ viewport: WINDOW });
  return {
    version: browser.version(),
    goto: (url) => page.goto(url),
    evaluate: (script, text = "") => page.evaluate(script, text),
    async drag(first, ...rest) {
      await page.mouse.move(first.x, first.y);
      await page.mouse.down();
      for (const { x, y } of rest) await page.mouse.move(x, y);
      await page.mouse.up();
    },
    pressKey: (key) => page.keyboard.press(key),
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}
