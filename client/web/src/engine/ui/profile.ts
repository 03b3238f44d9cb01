// A player's name and colour: the fields that change them, and the mark that shows the colour.
import { NONE } from "redoubt-client";
import { COLOUR_NAMES, cssColour, playerColour } from "../render/palette";
import { cleanName, COMMON_COLOURS, type Profile } from "../settings";
import { copyOf, element, find, onClick, setPressed, setText } from "./dom";

/** Each colour has a shape too, so nobody has to tell players apart by hue. */
const SHAPES = ["circle", "triangle", "square", "diamond", "star", "cross", "hexagon", "wedge"];

/** Colours the element, and any `.mark` in it. */
export function applyPlayerColour(target: HTMLElement, colour: number): void {
  target.style.setProperty("--player", cssColour(playerColour(colour)));
  target.style.setProperty(
    "--shape",
    `var(--${SHAPES[colour === NONE ? 0 : colour % SHAPES.length]})`,
  );
}

type ShownProfile = Profile & { readonly nameFixed: boolean };

/** Resolves to the reason why the change was refused, or to null. */
type ChangeProfile = (change: Partial<Profile>) => Promise<string | null>;

export class ProfileEditor {
  private readonly root: HTMLElement;
  private readonly field: HTMLInputElement;
  private readonly swatches: readonly HTMLElement[];
  private name = "";
  /** A typed name that waits for its answer or was refused. It stays in the field. */
  private draft: string | null = null;

  constructor(
    holder: HTMLElement,
    private readonly onChange: ChangeProfile,
    seats = 0,
  ) {
    this.root = holder.appendChild(copyOf("#profile"));
    this.field = find("input", HTMLInputElement, this.root);
    this.field.addEventListener("change", () => void this.rename(cleanName(this.field.value)));
    this.swatches = Array.from({ length: Math.max(COMMON_COLOURS, seats) }, (_, colour) => {
      const swatch = element(".swatches", this.root).appendChild(copyOf("#swatch"));
      swatch.setAttribute("aria-label", COLOUR_NAMES[colour]);
      applyPlayerColour(swatch, colour);
      onClick(swatch, () => void this.recolour(colour));
      return swatch;
    });
  }

  /** `taken` holds the colours that other players have. */
  show({ name, colour, nameFixed }: ShownProfile, taken: readonly number[] = []): void {
    const { field } = this;
    if (name !== this.name) this.dropDraft();
    this.name = name;
    const typing = document.activeElement === field && !nameFixed;
    if (!typing && this.draft === null && field.value !== name) field.value = name;
    field.toggleAttribute("readonly", nameFixed);
    element(".note", this.root).hidden = !nameFixed;
    this.swatches.forEach((swatch, place) => {
      setPressed(swatch, place === colour);
      swatch.toggleAttribute("disabled", taken.includes(place));
    });
  }

  private async rename(name: string): Promise<void> {
    this.field.blur();
    this.dropDraft();
    this.field.value = name || this.name;
    if (name === "" || name === this.name) return;
    this.draft = name;
    const refusal = await this.onChange({ name });
    if (this.draft !== name) return;
    if (refusal === null) this.dropDraft();
    else this.showFault(`${refusal} You are still \u2068${this.name}\u2069.`);
  }

  private async recolour(colour: number): Promise<void> {
    const refusal = await this.onChange({ colour });
    if (this.draft === null) this.showFault(refusal ?? "");
  }

  private dropDraft(): void {
    this.draft = null;
    this.showFault("");
  }

  private showFault(text: string): void {
    setText(element(".fault", this.root), text);
    this.field.setAttribute("aria-invalid", String(text !== "" && this.draft !== null));
  }
}
