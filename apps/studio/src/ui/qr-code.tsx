import type { VNode } from "preact";
import { encode } from "uqr";
import { phoneLinks } from "../server/links.ts";
import { CopyField } from "./copy.tsx";
import { Note } from "./note.tsx";

function QrCode({ text, label }: { text: string; label: string }): VNode {
  const { data, size } = encode(text, { border: 3 });
  const modules = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    <svg class="qr-code" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={label} shape-rendering="crispEdges">
      <path d={modules} />
    </svg>
  );
}

export function LocalOnlyNote(): VNode | null {
  if (!phoneLinks.value?.isLocal) return null;
  const hint = "Start Mien without --host, on the same network as the phone.";
  return <Note tone="warning" problem={{ message: "No phone can reach Mien at this address.", hint }} />;
}

/** One of the server's links, for a phone to scan. */
export function PhoneLink({ door, label }: { door: "ingest" | "cues"; label: string }): VNode | null {
  const link = phoneLinks.value?.[door];
  if (!link) return null;
  return (
    <>
      <QrCode text={link} label={`QR code of the ${label.toLowerCase()}`} />
      <CopyField label={label} value={link} />
    </>
  );
}
