// Samples a map's height grid.
import type { HeightGrid } from "./messages";

/** The height of the triangle over the point, cut as the server cuts it. Past an edge, the edge's. */
export function gridHeightAt(grid: HeightGrid, x: number, z: number): number {
  const { columns, rows, spacingM, heightsM } = grid;
  const u = Math.max(0, Math.min(columns - 1, x / spacingM));
  const v = Math.max(0, Math.min(rows - 1, z / spacingM));
  const column = Math.min(Math.floor(u), columns - 2);
  const row = Math.min(Math.floor(v), rows - 2);
  const du = u - column;
  const dv = v - row;
  const corner = row * columns + column;
  const first = heightsM[corner];
  const middle = heightsM[du > dv ? corner + 1 : corner + columns];
  const last = heightsM[corner + columns + 1];
  return first + (middle - first) * Math.max(du, dv) + (last - middle) * Math.min(du, dv);
}
