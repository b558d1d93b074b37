import { UserError } from "@mien/core";

/** Writes bytes at a place in the file. A video's beginning is written again at its end. */
export type WriteAt = (bytes: Uint8Array<ArrayBuffer>, position: number) => Promise<void>;

export interface Encoder {
  /** Copies the canvas before it returns, since a WebGL canvas is cleared after the task that drew it. */
  addPicture(canvas: HTMLCanvasElement, index: number): Promise<void>;
  /** One second of interleaved 16-bit samples. */
  addSound(samples: Uint8Array, second: number): Promise<void>;
  finish(): Promise<void>;
  cancel(): Promise<void>;
}

export function pngEncoder(write: WriteAt): Encoder {
  const nothing = async (): Promise<void> => {};
  async function addPicture(canvas: HTMLCanvasElement): Promise<void> {
    const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
    if (!png) throw new UserError("VIDEO_FAILED", "The browser made no PNG.", { hint: "Choose a smaller size." });
    await write(new Uint8Array(await png.arrayBuffer()), 0);
  }
  return { addPicture, addSound: nothing, finish: nothing, cancel: nothing };
}
