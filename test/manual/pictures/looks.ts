import { DEFAULT_STAGE } from "@mien/settings";
import { openStagePage } from "../../drawing/stage-page.ts";
import { savePicture } from "./save-picture.ts";

const GRADIENTS = {
  plain: ["#4a5068", "#2a2d3c"],
  studio: ["#59627c", "#262936"],
  daylight: ["#a9cdf2", "#eef0e4"],
  evening: ["#5b4a86", "#e09a6a"],
  night: ["#241a48", "#0c0a1c"],
  toon: ["#bfe0f5", "#f7e3ee"],
};

/** Runs in the page. */
async function drawLooks(states) {
  const { stage, wear, picture } = mien.createStage(240, 300);
  await wear("character.glb");
  const stills = [];
  for (const state of states) {
    await stage.setState(state);
    picture({ face: { mouthSmileLeft: 0.6, mouthSmileRight: 0.6, jawOpen: 0.15 } });
    stills.push(await createImageBitmap(stage.canvas));
  }
  return mien.contactSheet([stills]);
}

export async function looks() {
  const { page, close } = await openStagePage();
  try {
    const states = Object.entries(GRADIENTS).map(([look, [background, gradient]]) => ({
      ...DEFAULT_STAGE,
      look,
      background,
      gradient,
    }));
    savePicture("looks", [Buffer.from((await page.evaluate(drawLooks, states)).split(",")[1], "base64")]);
  } finally {
    await close();
  }
}
