// The renderer, with the sun and the haze that light a scene.
import {
  type Camera,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Quality } from "../settings";
import type { TextureLimits } from "./ground_texture";
import type { Theme } from "./themes";

const QUALITIES = {
  high: { smooth: true, maxPixelRatio: 2, shadows: true, detailM: 170, textureSide: 4096 },
  low: { smooth: false, maxPixelRatio: 1, shadows: false, detailM: 100, textureSide: 1024 },
};

/** What is on this layer is drawn only at high quality. */
export const FINE_DETAIL_LAYER = 1;

const HAZE = 0xb4cbdc;
export const TOWARDS_SUN = new Vector3(-0.62, 0.64, 0.42).normalize();
const SHADOW_TEXELS = 2048;
const SHADOW_DEPTH_M = 300;
/** Keeps a mesh, which casts from both sides of a face, from striping itself. */
const SHADOW_BIAS_M = 0.2;
const MAX_SHADOW_REACH_M = 260;

/** A game's camera, with the distances that fog and shadows go by. */
export interface Viewpoint {
  readonly camera: Camera;
  /** What the camera looks at. Shadows cover the ground round it. */
  readonly focus: Vector3;
  /** Shadows reach, and fog starts at, 1.2 times this. Usually the distance to the focus. */
  readonly distanceM: number;
  /** Fog hides all that is farther. */
  readonly sightM: number;
}

/** The quality that suits this machine, or null if it has no WebGL 2. */
export function probeGraphics(): Quality | null {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return null;
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  const device = String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(device) ? "low" : "high";
}

/** Gives a stage's scene the light and haze of a theme. */
export function light(scene: Scene, { haze, sun, sky }: Theme): void {
  scene.background = new Color(haze);
  scene.fog?.color.set(haze);
  for (const child of scene.children) {
    if (child instanceof DirectionalLight) child.color.set(sun);
    if (child instanceof HemisphereLight) child.color.set(sky);
  }
}

export class Stage {
  readonly scene = new Scene();
  private readonly renderer: WebGLRenderer;
  private readonly sun = new DirectionalLight(0xffecc8, 2.9);
  private readonly fog = new Fog(HAZE);
  private readonly sunAxes = new Vector3();
  private aspect = 1;
  /** Asking the canvas for its size in every frame would lay out the panels early. */
  private resized = true;

  /** A later change of quality affects neither antialiasing nor a ground texture already requested. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    private quality: Quality,
  ) {
    const { scene, sun } = this;
    this.renderer = new WebGLRenderer({ canvas, antialias: QUALITIES[quality].smooth });
    this.renderer.shadowMap.enabled = true;
    sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    sun.shadow.bias = -SHADOW_BIAS_M / (2 * SHADOW_DEPTH_M);
    sun.shadow.camera.far = 2 * SHADOW_DEPTH_M;
    sun.shadow.camera.position.copy(TOWARDS_SUN);
    sun.shadow.camera.lookAt(0, 0, 0);
    scene.add(sun, sun.target, new HemisphereLight(0xb4d0ff, 0x9a8f76, 1.45));
    scene.background = new Color(HAZE);
    scene.fog = this.fog;
    this.setQuality(quality);
    new ResizeObserver(() => (this.resized = true)).observe(canvas);
  }

  /** How far from the camera models keep their full detail. */
  get detailM(): number {
    return QUALITIES[this.quality].detailM;
  }

  get textureLimits(): TextureLimits {
    const { capabilities, extensions } = this.renderer;
    const { smooth, textureSide } = QUALITIES[this.quality];
    return {
      dxt1: extensions.has("WEBGL_compressed_texture_s3tc"),
      maxSide: Math.min(textureSide, capabilities.maxTextureSize),
      anisotropy: smooth ? 8 : 1,
    };
  }

  setQuality(quality: Quality): void {
    this.quality = quality;
    this.sun.castShadow = QUALITIES[quality].shadows;
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, QUALITIES[quality].maxPixelRatio));
  }

  /** Follows the size of the canvas, and returns its aspect ratio. */
  fit(): number {
    if (this.resized) {
      const { clientWidth, clientHeight } = this.canvas;
      this.renderer.setSize(clientWidth, clientHeight, false);
      this.aspect = Math.max(1, clientWidth) / Math.max(1, clientHeight);
      this.resized = false;
    }
    return this.aspect;
  }

  render(viewpoint: Viewpoint): void {
    this.fog.near = viewpoint.distanceM * 1.2;
    this.fog.far = viewpoint.sightM;
    viewpoint.camera.layers.set(0);
    if (this.quality === "high") viewpoint.camera.layers.enable(FINE_DETAIL_LAYER);
    this.aimSun(viewpoint);
    this.renderer.render(this.scene, viewpoint.camera);
  }

  /** Shadows cover what is near the focus. They move by whole texels, or their edges would crawl. */
  private aimSun({ focus, distanceM }: Viewpoint): void {
    const { sun, sunAxes } = this;
    const { camera } = sun.shadow;
    const reachM = Math.min(MAX_SHADOW_REACH_M, Math.ceil((distanceM * 1.2) / 16) * 16);
    const texelM = (2 * reachM) / SHADOW_TEXELS;
    camera.left = camera.bottom = -reachM;
    camera.right = camera.top = reachM;
    camera.updateProjectionMatrix();
    sun.shadow.normalBias = texelM * 1.5;

    sunAxes.copy(focus).applyQuaternion(camera.quaternion.invert());
    sunAxes.divideScalar(texelM).round().multiplyScalar(texelM);
    sun.target.position.copy(sunAxes).applyQuaternion(camera.quaternion.invert());
    sun.position.copy(sun.target.position).addScaledVector(TOWARDS_SUN, SHADOW_DEPTH_M);
  }
}
