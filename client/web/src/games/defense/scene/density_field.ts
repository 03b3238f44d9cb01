// The density map laid out as a grid, with how far the crowd in each square has drifted.
import { type Density, DENSITY_CELL_M } from "redoubt-client";

export interface MapSize {
  readonly sizeX: number;
  readonly sizeZ: number;
}

export class DensityField {
  /** x, z for each square, in metres. */
  readonly drift: Float32Array;
  private readonly velocity: Float32Array;
  private readonly agents: Float32Array;
  /** With an empty border, so that every square of the map has four neighbours. */
  private readonly columns: number;
  private readonly rows: number;

  constructor({ sizeX, sizeZ }: MapSize) {
    this.columns = Math.ceil(sizeX / DENSITY_CELL_M) + 2;
    this.rows = Math.ceil(sizeZ / DENSITY_CELL_M) + 2;
    this.agents = new Float32Array(this.columns * this.rows);
    this.drift = new Float32Array(this.agents.length * 2);
    this.velocity = new Float32Array(this.agents.length * 2);
  }

  /** A point off the map belongs to the nearest square. */
  squareAt(x: number, z: number): number {
    const index = (m: number, count: number) =>
      Math.min(Math.max(Math.floor(m / DENSITY_CELL_M) + 1, 1), count - 2);
    return index(z, this.rows) * this.columns + index(x, this.columns);
  }

  /** Moves each square's crowd on by its old velocity, and takes the new counts and velocities. */
  advance({ count, centre, agents, velocity }: Density, elapsedS: number): void {
    for (let i = 0; i < this.drift.length; i++) this.drift[i] += this.velocity[i] * elapsedS;
    this.velocity.fill(0);
    this.agents.fill(0);
    for (let i = 0; i < count; i++) {
      const square = this.squareAt(centre[i * 2], centre[i * 2 + 1]);
      this.agents[square] = agents[i];
      this.velocity[square * 2] = velocity[i * 2];
      this.velocity[square * 2 + 1] = velocity[i * 2 + 1];
    }
  }

  /**
   * From -1 to 1, how much a square's crowd stands towards its high side along x or z. One that is
   * thinner than a neighbour is probably that crowd's edge.
   */
  lean(square: number, axis: "x" | "z"): number {
    const step = axis === "x" ? 1 : this.columns;
    const [low, own, high] = [
      this.agents[square - step],
      this.agents[square],
      this.agents[square + step],
    ];
    const most = Math.max(low, own, high);
    return ((high - low) / most) * (1 - own / most);
  }
}
