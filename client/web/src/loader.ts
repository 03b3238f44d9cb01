// Loads the game's script, or says why it cannot. It is bundled apart as a classic script in the
// syntax of 2015, and shares no code with the game, so that it runs in browsers that the game does not.
import leastVersions from "./least_versions.json";

const SCRIPT = "app.js";

function refuse(title: string, text: string, mayRetry: boolean): void {
  const notice = document.getElementById("notice");
  const retry = document.getElementById("retry");
  const heading = notice?.querySelector("h1");
  const paragraph = notice?.querySelector("p");
  if (!notice || !retry || !heading || !paragraph) return;
  heading.textContent = title;
  paragraph.textContent = text;
  retry.hidden = !mayRetry;
  retry.addEventListener("click", () => {
    location.reload();
  });
  notice.querySelector(".actions a")?.remove();
  notice.removeAttribute("aria-busy");
  notice.hidden = false;
  dropSlowWarning();
}

function refuseAsTooOld(detail: string): void {
  const browsers = (Object.keys(leastVersions) as (keyof typeof leastVersions)[])
    .map((name) => `${name} ${leastVersions[name]}`)
    .join(", ");
  const text = `Redoubt needs one of these, or later: ${browsers}. ${detail}`;
  refuse("This browser is too old", text, false);
}

function refuseAsNotLoaded(file: string): void {
  refuse("Redoubt did not load", `The file ${file} did not arrive. Check your connection.`, true);
}

/** The style sheet reveals this warning after a while, in case no script ever arrives. */
function dropSlowWarning(): void {
  document.getElementById("slow-load")?.remove();
}

/** The newest features that the style sheets rely on. A lack of newer syntax shows as a SyntaxError. */
function hasStyleFeatures(): boolean {
  return (
    "CSS" in window &&
    CSS.supports("selector(:has(a))") &&
    CSS.supports("color", "color-mix(in srgb, red, blue)")
  );
}

function hasStyleSheet(): boolean {
  return getComputedStyle(document.documentElement).getPropertyValue("--ink") !== "";
}

function onStartError({ error, message }: ErrorEvent): void {
  if (error instanceof SyntaxError) refuseAsTooOld(`It could not read ${SCRIPT}: ${message}`);
  else refuse("Redoubt could not start", message, true);
}

function loadGame(): void {
  const script = document.createElement("script");
  script.type = "module";
  script.src = SCRIPT;
  window.addEventListener("error", onStartError);
  // A module's load event comes after it has run, or has failed to parse.
  script.addEventListener("load", () => {
    window.removeEventListener("error", onStartError);
    dropSlowWarning();
  });
  script.addEventListener("error", () => {
    refuseAsNotLoaded(SCRIPT);
  });
  document.head.appendChild(script);
}

function loadGameIfStyled(): void {
  if (hasStyleSheet()) loadGame();
  else refuseAsNotLoaded("style.css");
}

if (!hasStyleFeatures()) refuseAsTooOld("");
else if (hasStyleSheet()) loadGame();
// WebKit may run a deferred script while a style sheet is still on its way.
else window.addEventListener("load", loadGameIfStyled);
