// Fetched only by an element that has a take.
import type { Player } from "@mien/client";
import type { MienAvatarElement } from "./element.ts";

export { playTake } from "@mien/client";

const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  Mute: "M3 9v6h4l5 5V4L7 9zm11-1v8a4.5 4.5 0 0 0 0-8zm0-4.8v2.1a7 7 0 0 1 0 13.4v2.1a9 9 0 0 0 0-17.6z",
  Unmute: "M3 9v6h4l5 5V4L7 9zm12.4-.4L14 10l2 2-2 2 1.4 1.4 2-2 2 2 1.4-1.4-2-2 2-2-1.4-1.4-2 2z",
};

const STYLE = `
nav{position:absolute;inset:auto 8px 8px;max-width:560px;margin:auto;padding:0 6px;display:flex;align-items:center;gap:4px;
border-radius:20px;background:#14161cc4;color:#fff;font:12px system-ui,sans-serif;font-variant-numeric:tabular-nums}
button{width:40px;height:40px;padding:9px;flex:none;border:0;background:none;fill:#fff;cursor:pointer}
input{flex:1;min-width:0;accent-color:#fff;cursor:pointer}span{padding:0 6px;white-space:nowrap}`;

const SVG = "http://www.w3.org/2000/svg";

const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** Puts a bar with play, a slider and sound over the picture. Gives a function that takes it away. */
export function addControls(element: MienAvatarElement, player: Player): () => void {
  const isSilent = (): boolean => player.muted || player.isSoundBlocked;
  const toggle = createButton(() => (element.paused ? element.play() : element.pause()));
  const sound = createButton(() => {
    element.muted = !isSilent();
  });
  const slider = Object.assign(document.createElement("input"), { type: "range", step: "any" });
  slider.setAttribute("aria-label", "Position");
  slider.oninput = () => element.seek(slider.valueAsNumber);
  const time = document.createElement("span");
  const bar = document.createElement("nav");
  bar.setAttribute("part", "controls");
  bar.append(
    Object.assign(document.createElement("style"), { textContent: STYLE }),
    toggle.button,
    slider,
    time,
    sound.button,
  );
  element.shadowRoot?.append(bar);

  let request = 0;
  const refresh = (): void => {
    request = requestAnimationFrame(refresh);
    const duration = player.duration || 0;
    toggle.show(element.paused ? "Play" : "Pause");
    sound.show(isSilent() ? "Unmute" : "Mute");
    sound.button.hidden = !player.hasSound;
    Object.assign(slider, { max: String(duration), value: String(player.currentTime) });
    const text = `${clock(player.currentTime)} / ${clock(duration)}`;
    if (time.textContent !== text) time.textContent = text;
  };
  refresh();
  return () => {
    cancelAnimationFrame(request);
    bar.remove();
  };
}

function createButton(onclick: () => void): { button: HTMLButtonElement; show(name: keyof typeof ICONS): void } {
  const button = Object.assign(document.createElement("button"), { type: "button", onclick });
  const icon = button.appendChild(document.createElementNS(SVG, "svg"));
  const path = icon.appendChild(document.createElementNS(SVG, "path"));
  icon.setAttribute("viewBox", "0 0 24 24");
  return {
    button,
    show(name) {
      if (button.title === name) return;
      button.title = name;
      path.setAttribute("d", ICONS[name]);
    },
  };
}
