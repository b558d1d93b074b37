import { UserError } from "@mien/core";
import { Check, Copy } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, type ButtonProps } from "./button.tsx";

const CONFIRMATION_MS = 1500;

async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page that came over plain HTTP from another machine has no clipboard object.
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  if (document.execCommand("copy")) return;
  document.removeEventListener("copy", fill);
  throw new UserError("COPY_REFUSED", "The browser did not copy it.", {
    hint: "Open the studio on the computer that runs Mien, or over HTTPS.",
  });
}

export function CopyButton({ text, ...button }: Omit<ButtonProps, "onClick"> & { text: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  const click = async (): Promise<void> => {
    await copy(text);
    setCopied(true);
    setTimeout(setCopied, CONFIRMATION_MS, false);
  };
  return <Button icon={Copy} {...button} {...(isCopied && { icon: Check })} onClick={click} />;
}

/** Shows a value to copy. A token in it is copied but not shown, since studios get seen on streams. */
export function CopyField({ label, value, look = "" }: { label: string; value: string; look?: string }): VNode {
  return (
    <div class={`row copy-field ${look}`}>
      <div class="two-lines">
        <span class="caption">{label}</span>
        <code>{value.replace(/(?<=token=)[^&"]+/, "••••")}</code>
      </div>
      <CopyButton text={value} label={`Copy ${label}`} look="ghost" />
    </div>
  );
}
