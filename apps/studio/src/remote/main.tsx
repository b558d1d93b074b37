import "../ui/theme.ts";
import "./remote.css";
import { render } from "preact";
import { followCues } from "./cue-list.ts";
import { Remote } from "./remote.tsx";

// Browsers grant this only over HTTPS, and take it back when the page is hidden.
const stayAwake = (): void => void navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();

void followCues();
render(<Remote />, document.body);
