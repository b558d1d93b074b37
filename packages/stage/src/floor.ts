import { Mesh, PlaneGeometry, ShaderMaterial } from "three";

const RADIUS = 3;

/** A faint half-metre grid that fades with distance, against which travel and planted feet can be judged. */
export function createFloor(): Mesh {
  const material = new ShaderMaterial({
    transparent: true,
    depthWrite: false,
    vertexShader: /* glsl */ `
      varying vec2 ground;
      varying vec2 fromCentre;
      void main() {
        vec4 world = modelMatrix * vec4(position, 1.0);
        ground = world.xz;
        fromCentre = position.xz;
        gl_Position = projectionMatrix * viewMatrix * world;
      }`,
    fragmentShader: /* glsl */ `
      varying vec2 ground;
      varying vec2 fromCentre;
      void main() {
        vec2 cells = ground * 2.0;
        vec2 toLine = abs(fract(cells - 0.5) - 0.5) / fwidth(cells);
        float line = 1.0 - min(min(toLine.x, toLine.y), 1.0);
        float fade = 1.0 - smoothstep(0.0, ${RADIUS.toFixed(1)}, length(fromCentre));
        gl_FragColor = vec4(0.6, 0.63, 0.72, fade * fade * (0.12 + 0.3 * line));
      }`,
  });
  return new Mesh(new PlaneGeometry(2 * RADIUS, 2 * RADIUS).rotateX(-Math.PI / 2), material);
}
