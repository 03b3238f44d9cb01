// A rectangle of ground as triangles.
import { BufferAttribute, BufferGeometry, Vector3 } from "three";

export type HeightAt = (x: number, z: number) => number;

/** From `from` to `to`, both included. The last step may be shorter. */
export function stations(from: number, to: number, step: number): number[] {
  const steps = Math.ceil((to - from) / step - 1e-6);
  return Array.from({ length: steps + 1 }, (_, i) => Math.min(from + i * step, to));
}

/**
 * Has a corner at each pair of `xs` and `zs`, cut along the server's diagonal. A skirt hangs from
 * its rim, to hide the cracks beside a neighbour of another resolution.
 */
export function patchGeometry(
  xs: readonly number[],
  zs: readonly number[],
  heightAt: HeightAt,
  skirtM: number,
): BufferGeometry {
  const columns = xs.length + 2;
  const rows = zs.length + 2;
  const positions = new Float32Array(columns * rows * 3);
  const normals = new Float32Array(columns * rows * 3);
  const indices: number[] = [];
  const normal = new Vector3();
  const reachM = Math.max(xs[1] - xs[0], zs[1] - zs[0]);
  for (let row = 0, corner = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, corner++) {
      const x = xs[Math.min(Math.max(column - 1, 0), xs.length - 1)];
      const z = zs[Math.min(Math.max(row - 1, 0), zs.length - 1)];
      const onRim = row === 0 || column === 0 || row === rows - 1 || column === columns - 1;
      positions[corner * 3] = x;
      positions[corner * 3 + 1] = heightAt(x, z) - (onRim ? skirtM : 0);
      positions[corner * 3 + 2] = z;
      const fallX = heightAt(x - reachM, z) - heightAt(x + reachM, z);
      const fallZ = heightAt(x, z - reachM) - heightAt(x, z + reachM);
      normal
        .set(fallX, 2 * reachM, fallZ)
        .normalize()
        .toArray(normals, corner * 3);
      if (row > 0 && column > 0) {
        const first = corner - columns - 1;
        indices.push(first, corner - 1, corner, first, corner, first + 1);
      }
    }
  }
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("normal", new BufferAttribute(normals, 3))
    .setIndex(indices);
}
