import type { VNode } from "preact";
import { Button, type ButtonProps } from "./button.tsx";

interface FileButtonProps extends Omit<ButtonProps, "onClick"> {
  accept: string;
  multiple?: boolean;
  onFiles(files: File[]): unknown;
}

function pickFiles(accept: string, multiple: boolean): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept, multiple });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export function FileButton({ accept, multiple = false, onFiles, ...button }: FileButtonProps): VNode {
  const pick = async (): Promise<void> => {
    const files = await pickFiles(accept, multiple);
    if (files.length > 0) await onFiles(files);
  };
  return <Button {...button} onClick={pick} />;
}
