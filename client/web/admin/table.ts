// Rows from the server as a table. What users wrote only ever enters it as text.
import { setText } from "../src/hud/dom";
import { showName, showSentence } from "./text";

export type Cell = string | number | boolean | null | readonly { name: string }[];
export type Row = Record<string, Cell>;

const MAX_ROWS = 100;

export function textOf(cell: Cell): string {
  if (cell === null) return "";
  if (typeof cell === "boolean") return cell ? "yes" : "";
  if (typeof cell === "object") return cell.map(({ name }) => showName(name)).join(", ");
  return showSentence(String(cell));
}

export function button(label: string, act: () => void): HTMLButtonElement {
  const made = document.createElement("button");
  made.textContent = label;
  made.addEventListener("click", act);
  return made;
}

/** Rows stay still under the pointer, so that a click meant for one never lands on another. */
export class Table {
  private readonly table = document.createElement("table");
  private readonly caption = this.table.createCaption();
  private readonly head = this.table.createTHead();
  private readonly body = this.table.createTBody();
  private shown = new Map<HTMLTableRowElement, Row>();

  /** `columns` has the heading of each key, and `actions` the label of each row's buttons. */
  constructor(
    parent: HTMLElement,
    private readonly columns: Record<string, string>,
    private readonly actions: Record<string, (row: Row) => void> = {},
  ) {
    const headings = this.head.insertRow();
    for (const heading of [...Object.values(columns), ""]) {
      headings.appendChild(document.createElement("th")).textContent = heading;
    }
    parent.append(this.table);
  }

  /** After the host's own action the rows change wherever the pointer is. */
  show(all: readonly Row[], atOnce = false): void {
    if (!atOnce && this.body.querySelector(".buttons:hover, :focus-visible") !== null) return;
    const rows = all.slice(0, MAX_ROWS);
    while (this.body.rows.length > rows.length) this.body.deleteRow(-1);
    while (this.body.rows.length < rows.length) this.addLine();
    this.shown = new Map(rows.map((row, index) => [this.body.rows[index], row]));
    for (const [line, row] of this.shown) {
      Object.keys(this.columns).forEach((key, index) => {
        setText(line.cells[index], textOf(row[key]));
      });
    }
    this.head.hidden = rows.length === 0;
    const more = all.length - rows.length;
    setText(this.caption, rows.length === 0 ? "None." : more > 0 ? `And ${more} more.` : "");
  }

  private addLine(): void {
    const line = this.body.insertRow();
    Object.keys(this.columns).forEach(() => line.insertCell());
    const buttons = line.insertCell();
    buttons.className = "buttons";
    for (const [label, act] of Object.entries(this.actions)) {
      buttons.append(
        button(label, () => {
          const row = this.shown.get(line);
          if (row) act(row);
        }),
      );
    }
  }
}
