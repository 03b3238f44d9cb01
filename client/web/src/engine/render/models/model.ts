// Builds a low-poly model from coloured primitives. Models face +z, and sizes are in metres.
import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Float32BufferAttribute,
  IcosahedronGeometry,
} from "three";
import { mergeGeometries, mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

export interface Finish {
  /** Without one, the part takes the colour of each copy: its owner's, say. */
  readonly colour?: number;
  /** From 0 to 1: how much it shines by itself. */
  readonly glow?: number;
  /** How far along z the vertex at a height moves, at full motion: a leg swings, a barrel recoils. */
  readonly motion?: (y: number) => number;
}

/** Each part darkens towards its bottom, which stands in for ambient occlusion. */
const BOTTOM_SHADE = 0.7;

export const CORNERS = [
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
] as const;

/** Four of a shape, a quarter turn apart. */
export function onEachSide(shape: () => BufferGeometry): BufferGeometry[] {
  return CORNERS.map((_, side) => shape().rotateY((side * Math.PI) / 2));
}

/** Its bottom is centred on (x, y, z). The top may be narrower, by `taper`. */
export function box(
  [width, height, depth]: readonly [number, number, number],
  [x, y, z]: readonly [number, number, number],
  taper = 1,
): BufferGeometry {
  const shape = new BoxGeometry(width, height, depth);
  const corners = shape.getAttribute("position");
  for (let i = 0; i < corners.count; i++) {
    if (corners.getY(i) > 0)
      corners.setX(i, corners.getX(i) * taper).setZ(i, corners.getZ(i) * taper);
  }
  return shape.translate(x, y + height / 2, z);
}

/** An upright prism or cone, whose bottom is centred on (x, y, z). */
export function drum(
  [bottomRadius, topRadius, height]: readonly [number, number, number],
  [x, y, z]: readonly [number, number, number],
  sides = 8,
): BufferGeometry {
  const shape = new CylinderGeometry(
    topRadius,
    bottomRadius,
    height,
    sides,
    1,
    false,
    Math.PI / sides,
  );
  return shape.translate(x, y + height / 2, z);
}

/** A tube that starts at (x, y, z) and points along +z, raised by `pitch`. */
export function barrel(
  [radius, length]: readonly [number, number],
  [x, y, z]: readonly [number, number, number],
  pitch = 0,
): BufferGeometry {
  return drum([radius, radius, length], [0, 0, 0], 6)
    .rotateX(Math.PI / 2 - pitch)
    .translate(x, y, z);
}

export function ball(
  radius: number,
  [x, y, z]: readonly [number, number, number],
  detail = 0,
): BufferGeometry {
  return new IcosahedronGeometry(radius, detail).translate(x, y, z);
}

/** A vertex's `trait` is whether it takes the copy's colour, its motion, its glow, and whether it turns. */
export class Model {
  private readonly parts: BufferGeometry[] = [];

  add({ colour, glow = 0, motion }: Finish, ...shapes: BufferGeometry[]): this {
    for (const shape of shapes) {
      // Shading is flat, so faces can share their corners.
      const part = mergeVertices(shape.deleteAttribute("normal").deleteAttribute("uv"));
      const corners = part.getAttribute("position");
      const heights = Array.from({ length: corners.count }, (_, i) => corners.getY(i));
      const bottom = Math.min(...heights);
      const span = Math.max(...heights) - bottom;
      const colours = heights.flatMap((y) => {
        const shade = BOTTOM_SHADE + ((1 - BOTTOM_SHADE) * (y - bottom)) / span;
        return new Color(colour ?? 0xffffff).multiplyScalar(shade).toArray();
      });
      const traits = heights.flatMap((y) => [
        Number(colour === undefined),
        motion?.(y) ?? 0,
        glow,
        0,
      ]);
      part.setAttribute("color", new Float32BufferAttribute(colours, 3));
      part.setAttribute("trait", new Float32BufferAttribute(traits, 4));
      part.computeVertexNormals();
      this.parts.push(part);
    }
    return this;
  }

  /** Adds a part that turns about the upright axis: a turret or a rotor. */
  mount(turning: Model, y: number, scale = 1): this {
    const part = turning.finish().scale(scale, scale, scale).translate(0, y, 0);
    const traits = part.getAttribute("trait");
    for (let i = 0; i < traits.count; i++) traits.setW(i, 1);
    this.parts.push(part);
    return this;
  }

  finish(): BufferGeometry {
    return mergeGeometries(this.parts);
  }
}

/** Scales a finished model about its origin, and with it how far its parts move. */
export function resized(model: BufferGeometry, size: number): BufferGeometry {
  const traits = model.getAttribute("trait");
  for (let i = 0; i < traits.count; i++) traits.setY(i, traits.getY(i) * size);
  return model.scale(size, size, size);
}
