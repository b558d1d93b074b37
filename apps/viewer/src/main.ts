import type { Problem } from "@mien/core";
import { defineMienAvatar } from "@mien/stage";

/** What the page's address may set. Each is an attribute of the element. */
const OPTIONS = ["performer", "framing", "shot", "background", "tier", "delay", "fps", "orbit", "skeleton", "floor"];

defineMienAvatar();
const query = new URLSearchParams(
  [...new URLSearchParams(location.search)].map(([name, value]) => [name.toLowerCase(), value]),
);
const element = document.createElement("mien-avatar");
element.setAttribute("stream", `../stream?${new URLSearchParams({ token: query.get("token") ?? "" })}`);
for (const option of OPTIONS) {
  const values = query.getAll(option);
  if (values.length > 0) element.setAttribute(option, option === "performer" ? values.join() : values[0]);
}

// This page is on air, so problems go to the console alone.
element.addEventListener("error", (event) => {
  const { message, hint } = (event as Event as CustomEvent<Problem>).detail;
  console.warn(`Mien: ${message} ${hint}`);
});
document.body.append(element);
