import { demoFrame, STARTER_EXPRESSIONS } from "@mien/character";
import { faceToWeights } from "@mien/core";
import { openStagePage, plainBody } from "../../drawing/stage-page.ts";
import { savePicture } from "./save-picture.ts";

/** Runs in the page. Lays pictures out in rows, each with its label. */
async function drawSheet({ shots, columns, size, framing }) {
  const { stage, wear } = mien.createStage(size, size);
  await wear("character.glb");
  const sheet = document.createElement("canvas");
  Object.assign(sheet, { width: size * columns, height: size * Math.ceil(shots.length / columns) });
  const context = sheet.getContext("2d");
  context.fillStyle = "#262637";
  context.fillRect(0, 0, sheet.width, sheet.height);
  Object.assign(context, { fillStyle: "white", font: "14px sans-serif" });
  for (const [index, { label = "", angle, ...frame }] of shots.entries()) {
    const [x, y] = [(index % columns) * size, Math.floor(index / columns) * size];
    context.drawImage(stage.thumbnail(mien.toFrame(frame), { framing, size, angle }), x, y);
    context.fillText(label, x + 6, y + 18);
  }
  return sheet.toDataURL();
}

export async function character() {
  const { page, close } = await openStagePage();
  const save = async (name, layout) =>
    savePicture(name, [Buffer.from((await page.evaluate(drawSheet, layout)).split(",")[1], "base64")]);
  try {
    const moments = [0, 2, 6.8].map((t, index) => {
      const { face, body } = demoFrame(t);
      return { face: faceToWeights(face), body: plainBody(body), angle: 25 * (1 - index) };
    });
    await save("character", { shots: moments, columns: 3, size: 360, framing: "full" });
    const faces = Object.values(STARTER_EXPRESSIONS).map(({ name, face_units }) => ({ label: name, face: face_units }));
    await save("character-expressions", { shots: faces, columns: 6, size: 180, framing: "face" });
  } finally {
    await close();
  }
}
