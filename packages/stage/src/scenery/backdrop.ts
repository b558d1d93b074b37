import { Color, Mesh, NoBlending, PlaneGeometry, ShaderMaterial, Texture, Vector2, Vector4 } from "three";

/** Fills the canvas with a gradient, and over that a picture that is cropped to fit. Both keep their exact colours. */
export class Backdrop extends Mesh<PlaneGeometry, ShaderMaterial> {
  constructor() {
    super(
      new PlaneGeometry(2, 2),
      new ShaderMaterial({
        blending: NoBlending,
        depthTest: false,
        depthWrite: false,
        uniforms: {
          top: { value: new Vector4() },
          bottom: { value: new Vector4() },
          picture: { value: null },
          crop: { value: new Vector2() },
        },
        vertexShader: /* glsl */ `
          varying vec2 place;
          void main() {
            place = position.xy / 2.0;
            gl_Position = vec4(position.xy, 0.0, 1.0);
          }`,
        fragmentShader: /* glsl */ `
          uniform vec4 top, bottom;
          uniform sampler2D picture;
          uniform vec2 crop;
          varying vec2 place;
          void main() {
            vec4 colour = mix(bottom, top, place.y + 0.5);
            // Noise of under one step hides the bands of a gentle gradient.
            float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
            colour.rgb += colour.a * 0.98 * (noise - 0.5) / 255.0;
            vec4 over = crop.x == 0.0 ? vec4(0.0) : texture2D(picture, 0.5 + place * crop);
            gl_FragColor = over + colour * (1.0 - over.a);
          }`,
      }),
    );
    this.frustumCulled = false;
    this.renderOrder = Number.NEGATIVE_INFINITY;
  }

  setColours(top: string | null, bottom: string | null): void {
    const { uniforms } = this.material;
    for (const [end, colour] of Object.entries({ top, bottom: top && (bottom ?? top) })) {
      const { r, g, b } = new Color(colour ?? 0).convertLinearToSRGB();
      uniforms[end].value.set(r, g, b, colour ? 1 : 0);
    }
  }

  update(picture: Texture<ImageBitmap> | null, aspect: number): void {
    const { uniforms } = this.material;
    uniforms.picture.value = picture;
    const wider = picture ? picture.image.width / picture.image.height / aspect : 0;
    // A bitmap's rows run from the top.
    uniforms.crop.value.set(picture ? Math.min(1, 1 / wider) : 0, -Math.min(1, wider));
  }
}

export async function decodePicture(bytes: ArrayBuffer): Promise<Texture<ImageBitmap>> {
  const texture = new Texture(await createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "premultiply" }));
  texture.needsUpdate = true;
  return texture;
}
