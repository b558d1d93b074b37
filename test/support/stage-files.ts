import { Document, NodeIO } from "@gltf-transform/core";
import { PNG } from "pngjs";
import { BoxGeometry } from "three";

/** A GLB of one unlit-looking box, which stands on its origin. */
export async function boxProp(side = 0.1, colour = [1, 0, 0]) {
  const { attributes, index } = new BoxGeometry(side, side, side).translate(0, side / 2, 0);
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, { array }) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const material = document.createMaterial().setBaseColorFactor([0, 0, 0, 1]).setEmissiveFactor(colour);
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", accessor("VEC3", attributes.position))
    .setAttribute("NORMAL", accessor("VEC3", attributes.normal))
    .setIndices(accessor("SCALAR", index))
    .setMaterial(material);
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  return Buffer.from(await new NodeIO().writeBinary(document));
}

/** A prop of the stage that sits on the head of `main`. */
export const hatOf = (file) => ({
  name: "hat",
  file,
  performer: "main",
  joint: "crown",
  position: [0, 0, 0],
  rotation: [0, 0, 0],
  scale: 1,
});

/** A PNG whose pixels are `colourAt(x, y)`, as red, green, blue and alpha. */
export function pictureOf(width, height, colourAt = (_x, _y) => [20, 40, 200, 255]) {
  const png = new PNG({ width, height });
  for (let pixel = 0; pixel < width * height; pixel++)
    png.data.set(colourAt(pixel % width, Math.floor(pixel / width)), 4 * pixel);
  return PNG.sync.write(png);
}
