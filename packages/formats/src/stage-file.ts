import { MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE, STAGE_FILES, type StageFolder } from "@mien/api";
import { UserError } from "@mien/core";
import { RestPose } from "@mien/retarget";
import { imageSize } from "image-size";
import { Vector3 } from "three";
import { imageKindOf, isWhole } from "./avatar/check-images.ts";
import { readAvatar } from "./avatar/read-avatar.ts";

/** Refuses a background or a prop that a viewer could not show. `subject` names it in errors. */
export async function checkStageFile(bytes: Buffer, folder: StageFolder, subject: string): Promise<void> {
  if (folder === "props") await measureProp(bytes, subject);
  else checkPicture(bytes, subject);
}

/** Checks a prop, and gives the longest side of the box around it, in metres. */
export async function measureProp(bytes: Buffer, subject: string): Promise<number> {
  const hint = "Export it as a GLB, with its textures inside.";
  if (bytes.toString("latin1", 0, 4) !== "glTF")
    throw new UserError("PROP_INVALID", `${subject} is not a GLB.`, { hint });
  const { model } = await readAvatar(bytes, { subject }).catch((cause) => {
    throw cause instanceof UserError ? new UserError("PROP_INVALID", cause.message, { hint, cause }) : cause;
  });
  return Math.max(...new RestPose(model.nodes).boxOf(model.meshes).getSize(new Vector3()));
}

function checkPicture(bytes: Buffer, subject: string): void {
  const refuse = (fault: string): never => {
    throw new UserError("PICTURE_INVALID", `${subject} ${fault}.`, { hint: "Save it again as a PNG or a JPEG." });
  };
  const kind = imageKindOf(bytes);
  if (!STAGE_FILES.backgrounds.pattern.test(`.${kind}`)) refuse(`is not ${STAGE_FILES.backgrounds.kinds}`);
  const { width, height } = sizeOf(bytes);
  if (Math.max(width, height) > MAX_PICTURE_SIDE || width * height > MAX_PICTURE_PIXELS) {
    const limits = `${MAX_PICTURE_SIDE} a side and ${MAX_PICTURE_PIXELS / 1e6} million in all`;
    throw new UserError("PICTURE_TOO_LARGE", `${subject} is ${width} by ${height} pixels; the limit is ${limits}.`, {
      hint: "Scale it down to the size of your stream.",
    });
  }
  if (!(width > 0 && height > 0 && isWhole(bytes, kind))) refuse("is damaged or cut short");
}

function sizeOf(bytes: Buffer): { width: number; height: number } {
  try {
    return imageSize(bytes);
  } catch {
    return { width: 0, height: 0 };
  }
}
