import { renderVideo } from "@mien/video";

/** Draws the command's video data, and sends it the file piece by piece. */
export async function run(_input: unknown, onProgress: (fraction: number) => void): Promise<void> {
  const { body } = await fetch("data");
  if (!body) throw new Error("The command sent no data.");
  async function write(bytes: Uint8Array<ArrayBuffer>, position: number): Promise<void> {
    await fetch(`output/${position}`, { method: "PUT", body: bytes });
  }
  await renderVideo(body, write, { onProgress });
}
