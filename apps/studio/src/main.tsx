import { connect } from "@mien/client";
import { castOf, Stage } from "@mien/stage";

const url = `../api/preview/stream${location.search}`;
document.body.style.cssText = "margin:0;height:100vh";
const stage = new Stage(document.body, { orbit: true });
const stream = connect(url, { delay: 0 });
stream.on("stage", (description) => void stage.setCast(castOf(description, url)));
stage.start(
  (name, time) => stream.sample(name, time),
  Number(new URLSearchParams(location.search).get("fps")) || undefined,
);
