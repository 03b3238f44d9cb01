// Rows from the server as a table. What users wrote only ever enters it as text.
import { setText } from "../src/engine/ui/dom";
import { showName, showSentence } from "./text";

export type Cell = string | number | boolean | null | readonly { name: string; left?: boolean }[];
export type Row = Record<string, Cell>;

export interface Layout<Item> {
  /** The heading of each field that is shown. */
  readonly columns: Partial<Record<keyof Item, string>>;
  /** Columns that show only while some item has their field. */
  readonly optional?: readonly (keyof Item)[];
  /** Identifies an item from one refresh to the next. */
  readonly key: (item: Item) => string;
  /** Each row's buttons, by label. */
  readonly actions?: Record<string, (item: Item) => void>;
}

interface Line<Item> {
  readonly row: HTMLTableRowElement;
  item: Item;
}

const MAX_ROWS = 100;

export function textOf(cell: Cell | undefined): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "boolean") return cell ? "yes" : "";
  if (typeof cell === "object") {
    return cell.map(({ name, left }) => showName(name) + (left ? " (left)" : "")).join(", ");
  }
  return showSentence(String(cell));
}

export function button(label: string, act: () => void): HTMLButtonElement {
  const made = document.createElement("button");
  made.textContent = label;
  made.addEventListener("click", act);
  return made;
}

/** A row belongs to one item for good, so a focused button never comes to stand for another. */
export class Table<Item extends Partial<Record<keyof Item, Cell>> = Row> {
  private readonly table = document.createElement("table");
  private readonly caption = this.table.createCaption();
  private readonly head = this.table.createTHead();
  private readonly body = this.table.createTBody();
  private readonly lines = new Map<string, Line<Item>>();
  private items: readonly Item[] = [];
  private held = false;

  constructor(
    parent: HTMLElement,
    private readonly layout: Layout<Item>,
  ) {
    const headings = this.head.insertRow();
    for (const heading of [...Object.values<string | undefined>(layout.columns), ""]) {
      headings.appendChild(document.createElement("th")).textContent = heading ?? "";
    }
    this.head.hidden = true;
    parent.append(this.table);
  }

  show(items: readonly Item[]): void {
    this.items = items;
    const byKey = new Map(items.map((item) => [this.layout.key(item), item]));
    if (!this.held) this.arrange(byKey);
    for (const [key, line] of this.lines) {
      line.item = byKey.get(key) ?? line.item;
      line.row.classList.toggle("gone", !byKey.has(key));
      Object.keys(this.layout.columns).forEach((field, index) => {
        setText(line.row.cells[index], textOf(line.item[field as keyof Item]));
      });
    }
    for (const field of this.layout.optional ?? []) {
      const column = Object.keys(this.layout.columns).indexOf(String(field));
      const absent = !items.some((item) => field in item);
      for (const row of this.table.rows) row.cells[column].hidden = absent;
    }
  }

  /** While it is held, its cells change, but no row comes, goes or moves. */
  hold(held: boolean): void {
    this.held = held;
    if (!held) this.show(this.items);
  }

  private arrange(byKey: ReadonlyMap<string, Item>): void {
    const wanted = new Map([...byKey].slice(0, MAX_ROWS));
    for (const [key, { row }] of this.lines) {
      if (wanted.has(key)) continue;
      row.remove();
      this.lines.delete(key);
    }
    [...wanted].forEach(([key, item], index) => {
      const { row } = this.lines.get(key) ?? this.addLine(key, item);
      const { rows } = this.body;
      if (row.contains(document.activeElement)) {
        // Moving a row would take its focus, so those that are in its way move instead.
        while (rows[index] !== row) this.body.append(rows[index]);
      } else if (rows[index] !== row) {
        this.body.insertBefore(row, rows.item(index));
      }
    });
    this.head.hidden = wanted.size === 0;
    const more = byKey.size - wanted.size;
    setText(this.caption, wanted.size === 0 ? "None." : more > 0 ? `And ${more} more.` : "");
  }

  private addLine(key: string, item: Item): Line<Item> {
    const line = { row: document.createElement("tr"), item };
    Object.keys(this.layout.columns).forEach(() => line.row.insertCell());
    const buttons = line.row.insertCell();
    buttons.className = "buttons";
    for (const [label, act] of Object.entries(this.layout.actions ?? {})) {
      buttons.append(
        button(label, () => {
          act(line.item);
        }),
      );
    }
    this.lines.set(key, line);
    return line;
  }
}
