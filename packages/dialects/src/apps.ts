import type { Dialect } from "@mien/settings";

/** Where a phone reaches this server. `port` is that of the app's dialect. */
interface AppTarget {
  address: string;
  port: number;
}

export interface CaptureApp {
  id: string;
  name: string;
  dialect: Exclude<Dialect, "microphone">;
  /**
   * - `enter`: the user types the server's address into the app.
   * - `ask`: the server needs the phone's address, and asks it for frames.
   * - `scan`: the app scans a QR code of the ingest URL.
   */
  pairing: "enter" | "ask" | "scan";
  captures: string;
  /** One line, for a terminal. */
  summary(target: AppTarget): string;
  steps(target: AppTarget): string[];
}

const LOCAL_NETWORK = "Allow Local Network access when the iPhone asks.";
const GIVE_ADDRESS = "Give Mien the phone's address: in the studio, or with mien --phone ADDRESS.";

/** What to do in each app, for the terminal and the studio alike. */
export const CAPTURE_APPS: readonly CaptureApp[] = [
  {
    id: "livelink",
    name: "Live Link Face",
    dialect: "livelink",
    pairing: "enter",
    captures: "face and head",
    summary: ({ address, port }) => `add the target ${address}, port ${port}`,
    steps: ({ address, port }) => [
      "Choose the Live Link (ARKit) capture mode, not MetaHuman Animator.",
      `In Settings > Live Link, add a target with the address ${address} and the port ${port}.`,
      "In Settings, turn on Stream Head Rotation, then go back so that LIVE shows green.",
      LOCAL_NETWORK,
    ],
  },
  {
    id: "ifacialmocap",
    name: "iFacialMocap",
    dialect: "ifacialmocap",
    pairing: "ask",
    captures: "face, head and head position",
    summary: ({ address, port }) => `mien --phone ADDRESS, or send to ${address}, port ${port}`,
    steps: () => ["Open the app. It shows the phone's address at the top.", LOCAL_NETWORK, GIVE_ADDRESS],
  },
  {
    id: "facemotion3d",
    name: "Facemotion3d",
    dialect: "ifacialmocap",
    pairing: "ask",
    captures: "face, head and head position",
    summary: ({ address, port }) => `mien --phone ADDRESS, or send to ${address}, port ${port}`,
    steps: () => [
      'Open the app and find the phone\'s address. Streaming to other programs may need its "Other" licence.',
      LOCAL_NETWORK,
      GIVE_ADDRESS,
    ],
  },
  {
    id: "vtubestudio",
    name: "VTube Studio",
    dialect: "vtubestudio",
    pairing: "ask",
    captures: "face and head",
    summary: () => "turn on 3rd Party PC Clients, then mien --phone ADDRESS",
    steps: () => [
      "In the app's settings, turn on 3rd Party PC Clients, and find the phone's address there.",
      LOCAL_NETWORK,
      `${GIVE_ADDRESS} If the app shows a port other than 21412, write ADDRESS:PORT.`,
    ],
  },
  {
    id: "facecap",
    name: "Face Cap",
    dialect: "facecap",
    pairing: "enter",
    captures: "face, head and head position",
    summary: ({ address, port }) => `go live to ${address}, port ${port}`,
    steps: ({ address, port }) => [
      "Open the app's live mode.",
      `Enter the address ${address} and the port ${port}, and connect.`,
      LOCAL_NETWORK,
    ],
  },
  {
    id: "vmc",
    name: "Waidayo or another VMC sender",
    dialect: "vmc",
    pairing: "enter",
    captures: "face, head, body and fingers",
    summary: ({ address, port }) => `send to ${address}, port ${port}`,
    steps: ({ address, port }) => [
      `Turn on sending by the VMC protocol, to the address ${address} and the port ${port}.`,
      "For all 52 face units, load a model with perfect sync in the app. Any other model gives vowels, blinks and moods.",
      LOCAL_NETWORK,
    ],
  },
  {
    id: "mien",
    name: "Mien Sender",
    dialect: "websocket",
    pairing: "scan",
    captures: "face and head, or body",
    summary: () => "scan the QR code",
    steps: () => [
      "Build apps/ios in Xcode and run it on the iPhone.",
      "Tap Scan, and point the camera at the QR code.",
      LOCAL_NETWORK,
      "Choose Face or Body. Both at once takes two phones.",
    ],
  },
];

/** What a source is called until it gives a name of its own. */
export const DIALECT_NAMES: Record<Dialect, string> = {
  livelink: "Live Link Face",
  ifacialmocap: "iFacialMocap",
  vtubestudio: "VTube Studio",
  facecap: "Face Cap",
  vmc: "VMC",
  websocket: "WebSocket sender",
  microphone: "Microphone",
};
