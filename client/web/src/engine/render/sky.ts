// A sky with a sun and drifting clouds, for a camera that sees the horizon.
import {
  BackSide,
  type Camera,
  Color,
  Mesh,
  type Object3D,
  ShaderMaterial,
  SphereGeometry,
} from "three";
import { noiseTexture } from "./noise";
import { TOWARDS_SUN } from "./stage";
import type { Theme } from "./themes";

const ZENITH = new Color(0x2f6fd0);

const VERTEX = /* glsl */ `
  varying vec3 way;
  void main() {
    way = position;
    gl_Position = (projectionMatrix * modelViewMatrix * vec4(position, 1.0)).xyww;
  }`;

// At the horizon it is the fog's colour, so that the ground fades into it.
const FRAGMENT = /* glsl */ `
  uniform vec3 haze, zenith, sun, towards_sun;
  uniform sampler2D clouds;
  uniform float drift;
  varying vec3 way;
  void main() {
    vec3 ray = normalize(way);
    float height = max(ray.y, 0.0);
    float glare = max(dot(ray, towards_sun), 0.0);
    vec3 colour = mix(haze, zenith, smoothstep(0.02, 0.55, height));
    colour += sun * (pow(glare, 900.0) * 3.0 + pow(glare, 14.0) * 0.25) * smoothstep(0.0, 0.1, height);
    float cloud = texture2D(clouds, ray.xz / (height + 0.14) * 0.085 + drift).r;
    float cover = smoothstep(0.52, 0.68, cloud) * smoothstep(0.03, 0.16, height);
    colour = mix(colour, mix(vec3(1.0), haze, 0.25 + smoothstep(0.6, 0.85, cloud) * 0.6), cover * 0.9);
    gl_FragColor = linearToOutputTexel(vec4(colour, 1.0));
  }`;

export class Sky {
  private readonly dome: Mesh;
  private readonly drift = { value: 0 };

  constructor(parent: Object3D, { haze, sky, sun, embers }: Theme) {
    const zenith = new Color(sky).lerp(ZENITH, 0.75).lerp(new Color(haze), embers * 0.7);
    const material = new ShaderMaterial({
      uniforms: {
        haze: { value: new Color(haze) },
        zenith: { value: zenith },
        sun: { value: new Color(sun) },
        towards_sun: { value: TOWARDS_SUN },
        clouds: { value: noiseTexture() },
        drift: this.drift,
      },
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      side: BackSide,
      depthWrite: false,
    });
    this.dome = new Mesh(new SphereGeometry(10, 16, 8), material);
    // After all else that is opaque, so that only what shows is shaded.
    this.dome.renderOrder = 1;
    parent.add(this.dome);
  }

  draw(camera: Camera, timeS: number): void {
    this.dome.position.copy(camera.position);
    this.drift.value = (timeS / 900) % 1;
  }
}
