import { CAPTURE_APPS } from "@mien/dialects";
import type { MienServer } from "@mien/server";
import { renderUnicodeCompact } from "uqr";

const row = (label: string, text: string): string => `  ${label.padEnd(16)}${text}`;

/** Prints the links, and what to type into each app. The studio's link comes last, so that it stays on screen. */
export function printWelcome(server: MienServer): void {
  const { addresses } = server.status();
  const links = server.links();
  const address = addresses.at(0)?.address ?? "127.0.0.1";
  const { ingest } = links.public ?? links.lan ?? links.local;

  const apps = CAPTURE_APPS.flatMap(({ name, dialect, summary }) => {
    if (dialect === "websocket") return row(name, `scan the code above, or use ${ingest}`);
    const port = server.udp[dialect];
    return row(name.split(" or ")[0], port ? summary({ address, port }) : "off, as its port is busy");
  });
  const others = addresses.slice(1).map((other) => `${other.address} (${other.adapter})`);
  console.log(
    [
      renderUnicodeCompact(ingest, { border: 2 }),
      "",
      links.lan
        ? "On your iPhone, on the same network:"
        : "No phone can reach this server: there is no network, or --host is loopback.",
      ...apps,
      ...(others.length > 0 ? [`  If ${address} does not work, try ${others.join(", ")}.`] : []),
      "",
      "Mien is running. Ctrl-C stops it.",
      "  With no iPhone, use this computer's camera or microphone in the studio.",
      row("Workspace", server.dir),
      row("Viewer, for OBS", `${server.viewer}&tier=live`),
      row("Studio", server.studio),
      "",
    ].join("\n"),
  );
}
