import "./ui/theme.ts";
import { render } from "preact";
import { listenForCueKeys } from "./cues/keys.ts";
import { followServer } from "./server/live.ts";
import { App } from "./shell/app.tsx";
import { listenForShortcuts } from "./shell/shortcuts.ts";

followServer();
listenForShortcuts();
listenForCueKeys();
render(<App />, document.body);
