// A player's name and colour: the fields that change them, and the mark that shows the colour.
import { COLOUR_NAMES, cssColour, playerColour } from "../scene/palette";
import { cleanName, MAX_PLAYERS, type Profile, saveProfile } from "../settings";
import { copyOf, element, find, onClick, setPressed } from "./dom";

/** Each colour has a shape too, so nobody has to tell players apart by hue. */
const SHAPES = ["circle", "triangle", "square", "diamond", "star", "cross", "hexagon", "wedge"];

/** Colours the element, and any `.mark` in it. */
export function wearColour(target: HTMLElement, colour: number): void {
  target.style.setProperty("--player", cssColour(playerColour(colour)));
  target.style.setProperty("--shape", `var(--${SHAPES.at(colour) ?? SHAPES[0]})`);
}

export class ProfileEditor {
  private readonly field: HTMLInputElement;
  private readonly swatches: readonly HTMLElement[];

  constructor(holder: HTMLElement, onChange: (change: Partial<Profile>) => void) {
    const change = (part: Partial<Profile>) => {
      saveProfile(part);
      onChange(part);
    };
    const root = holder.appendChild(copyOf("#profile"));
    this.field = find("input", HTMLInputElement, root);
    this.field.addEventListener("change", () => {
      const name = cleanName(this.field.value);
      this.field.blur();
      change(name === "" ? {} : { name });
    });
    this.swatches = Array.from({ length: MAX_PLAYERS }, (_, colour) => {
      const swatch = element(".swatches", root).appendChild(copyOf("#swatch"));
      swatch.setAttribute("aria-label", COLOUR_NAMES[colour]);
      wearColour(swatch, colour);
      onClick(swatch, () => {
        change({ colour });
      });
      return swatch;
    });
  }

  /** `taken` holds the colours that others wear. */
  show(profile: Profile, taken: readonly number[] = []): void {
    const { field } = this;
    if (document.activeElement !== field && field.value !== profile.name)
      field.value = profile.name;
    this.swatches.forEach((swatch, colour) => {
      setPressed(swatch, colour === profile.colour);
      swatch.toggleAttribute("disabled", taken.includes(colour));
    });
  }
}
