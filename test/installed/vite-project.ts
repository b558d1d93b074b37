import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { dataPath } from "../support/paths.ts";

/** Pages around the manual's examples, which are in the project already. */
export function writeViteProject(project, server, elementExample) {
  mkdirSync(join(project, "public"));
  copyFileSync(join(project, "node_modules/mien/dist/character.glb"), join(project, "public", "me.glb"));
  const head = '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">';
  const plain = elementExample
    .replace(/ws:[^"]+/, server.stream)
    .replace("http://localhost:7420", new URL(server.api).origin);
  writeFileSync(join(project, "public", "plain.html"), head + plain);
  writeFileSync(join(project, "index.html"), `${head}<script type="module" src="/main.js"></script>`);
  copyFileSync(dataPath("avatars", "vrm0-godette.vrm"), join(project, "public", "me.vrm"));
  writeFileSync(
    join(project, "vite.config.js"),
    'export default { build: { rolldownOptions: { input: ["index.html", "models.html"] } } };',
  );
  writeFileSync(
    join(project, "models.html"),
    `${head}<script type="module">
     import { Avatar, connect } from "mien";
     import { AnimationClip, NumberKeyframeTrack } from "three";
     import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
     import { avatar } from "./vrm.ts";
     import { walkAndTalk } from "./with-mixer.ts";
     const stream = connect(${JSON.stringify(server.stream)});
     const plain = await new GLTFLoader().loadAsync("/me.vrm").then((gltf) => new Avatar(gltf)).catch(({ code }) => code);
     const gltf = await new GLTFLoader().loadAsync("/me.glb");
     gltf.animations = [new AnimationClip("", 1, [new NumberKeyframeTrack("knee_left.rotation[x]", [0], [1])])];
     const animate = walkAndTalk(gltf, stream);
     const talks = (model) => model.getObjectsByProperty("isMesh", true).some((mesh) => mesh.morphTargetInfluences?.some((weight) => weight > 0.9));
     globalThis.step = () => {
       avatar.update(stream.sample());
       animate(0.1);
       const clipPlays = gltf.scene.getObjectByName("knee_left").rotation.x === 1;
       return { vrmTalks: talks(avatar.object), glbTalks: talks(gltf.scene), clipPlays, plain };
     };
     </script>`,
  );
  writeFileSync(
    join(project, "main.js"),
    `import { AmbientLight, PerspectiveCamera, Scene, WebGLRenderer } from "three";
     import { addAvatar } from "./avatar.ts";
     const renderer = new WebGLRenderer({ alpha: true });
     renderer.setSize(320, 320);
     document.body.append(renderer.domElement);
     const scene = new Scene().add(new AmbientLight("white", 3));
     const camera = new PerspectiveCamera(30, 1);
     await addAvatar(renderer, scene, camera, ${JSON.stringify(server.stream)});
     scene.getObjectByName("head").getWorldPosition(camera.position).add({ x: 0, y: 0.05, z: 0.8 });`,
  );
}

export async function serveFolder(folder) {
  const types = { js: "text/javascript", html: "text/html" };
  const server = createServer(({ url }, response) =>
    response
      .setHeader("Content-Type", types[url.split(".").at(-1)] ?? "model/gltf-binary")
      .end(readFileSync(join(folder, url))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
