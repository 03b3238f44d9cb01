// The pictures on buttons: paths in a box of 40 by 32, by the class that paints each.

const SVG = "http://www.w3.org/2000/svg";
const SPEAKER = "M7 12h6l7-6v20l-7-6H7z";

export type Icon = Readonly<Record<string, string>>;

const TOOLS: Record<string, Icon> = {
  players: {
    line: "M12 10a4 4 0 1 1 0 .1M7 26c0-10 18-10 18 0M25 6a4 4 0 0 1 0 8M29 19c3 1 4 4 4 7",
  },
  chat: { line: "M9 6h22v15H19l-6 6v-6H9z" },
  link: { line: "M17 10h-5a6 6 0 0 0 0 12h5M23 10h5a6 6 0 0 1 0 12h-5M14 16h12" },
  pause: { line: "M15 7v18M25 7v18" },
  resume: { line: "M14 7v18l15-9z" },
  sound: { line: `${SPEAKER}M25 12q3 4 0 8M29 8q7 8 0 16` },
  muted: { line: `${SPEAKER}M26 12l8 8M34 12l-8 8` },
  menu: { line: "M10 8h20M10 16h20M10 24h20" },
};

/** Draws the shell's icons. A game draws its own, with `showIcon`. */
export function showToolIcons(root: HTMLElement): void {
  for (const name of Object.keys(TOOLS)) {
    for (const holder of root.querySelectorAll<HTMLElement>(`[data-icon="${name}"]`)) {
      showIcon(holder, name);
    }
  }
}

export function showIcon(holder: HTMLElement, name: string, icons = TOOLS): void {
  if (holder.dataset.icon === name && holder.firstChild) return;
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 40 32");
  picture.setAttribute("aria-hidden", "true");
  for (const [paint, outline] of Object.entries(icons[name])) {
    const path = picture.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("class", paint);
    path.setAttribute("d", outline);
  }
  holder.dataset.icon = name;
  holder.replaceChildren(picture);
}
