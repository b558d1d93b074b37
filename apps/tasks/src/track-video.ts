import type { Span } from "@mien/api";
import { trackVideo } from "@mien/camera/video";

export async function run(input: Partial<Span> & { name: string }, onProgress: (fraction: number) => void) {
  const { messages, sound, warnings } = await trackVideo(new URL("video", location.href).href, {
    ...input,
    async models() {
      await fetch("models");
      return (file) => fetch(`models/${file}`);
    },
    onProgress,
  });
  await fetch("messages", { method: "PUT", body: messages });
  if (sound) await fetch("sound", { method: "PUT", body: sound });
  return warnings;
}
