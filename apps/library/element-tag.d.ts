// Types for the tag itself, which `mien/element` brings with it. They need no React, and apply to it where it is there.
import type { MienAvatarElement } from "./element.js";
import type { Problem } from "./index.js";

interface MienAvatarAttributes {
  stream?: string;
  take?: string;
  avatar?: string;
  mapping?: string;
  performer?: string;
  framing?: "face" | "bust" | "full";
  shot?: string;
  background?: string;
  tier?: "live" | "audience";
  delay?: number | string;
  fps?: number | string;
  autoplay?: boolean;
  controls?: boolean;
  loop?: boolean;
  muted?: boolean;
  orbit?: boolean;
  skeleton?: boolean;
  floor?: boolean;
  /** React listens to a custom element's own events only under these lower-case names. */
  onload?(event: Event): void;
  onerror?(event: CustomEvent<Problem>): void;
  onplay?(event: Event): void;
  onpause?(event: Event): void;
  onended?(event: Event): void;
  onsoundblocked?(event: Event): void;
}

declare module "react" {
  // Without React's types these two stand alone, and with them they merge.
  interface HTMLAttributes<T> {}
  interface ClassAttributes<T> {}

  namespace JSX {
    interface IntrinsicElements {
      "mien-avatar": MienAvatarAttributes &
        ClassAttributes<MienAvatarElement> &
        Omit<HTMLAttributes<MienAvatarElement>, "onLoad" | "onError" | "onPlay" | "onPause" | "onEnded">;
    }
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "mien-avatar": MienAvatarElement;
  }
}
