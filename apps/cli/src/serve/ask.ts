import { oneLine } from "@mien/core";

/** Waits for one key, and returns the function that withdraws the question. */
export function askYesOrNo(question: string, answer: (yes: boolean) => void): () => void {
  const { stdin } = process;
  const stop = (): void => void stdin.off("data", onKey).setRawMode(false).pause();
  const onKey = (data: Buffer): void => {
    const key = data.toString().trim().toLowerCase();
    if (!["y", "n", "\u0003"].includes(key)) return;
    stop();
    // In raw mode Ctrl-C is only a key.
    if (key === "\u0003") process.emit("SIGINT", "SIGINT");
    else answer(key === "y");
  };
  console.error(oneLine(`${question} Press y or n.`));
  stdin.setRawMode(true).on("data", onKey).resume();
  return stop;
}
