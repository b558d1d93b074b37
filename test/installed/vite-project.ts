import { copyFileSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../manual/pages.ts";
import { dataPath } from "../support/paths.ts";

const GUIDE = "docs/library.md";
const HEAD = '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">';

/** The guide's examples, under the names that their first lines give, and a page around each. */
export function writeViteProject(project, server) {
  const write = (name, text) => writeFileSync(join(project, name), text);
  for (const code of [...codeOf(GUIDE, "ts"), ...codeOf(GUIDE, "tsx")]) write(code.match(/^\/\/ (\S+)/)[1], code);
  const compilerOptions = { strict: true, target: "es2023", module: "preserve", jsx: "react-jsx", skipLibCheck: true };
  write("tsconfig.json", JSON.stringify({ compilerOptions: { ...compilerOptions, types: ["node"], noEmit: true } }));

  mkdirSync(join(project, "public"));
  copyFileSync(join(project, "node_modules/mien/dist/character.glb"), join(project, "public", "me.glb"));
  const models = { "me.vrm": "vrm0-godette.vrm", "draco.glb": "rpm-xr-draco.glb", "ktx2.glb": "facecap.glb" };
  for (const [name, real] of Object.entries(models))
    copyFileSync(dataPath("avatars", real), join(project, "public", name));
  cpSync(join(project, "node_modules/mien/dist/web"), join(project, "public", "mien"), { recursive: true });
  const [take, live] = codeOf(GUIDE, "html");
  write("public/take.html", HEAD + take);
  write(
    "public/live.html",
    HEAD + live.replace(/ws:[^"]+/, server.stream).replace("http://localhost:7420", new URL(server.api).origin),
  );

  const link = JSON.stringify(server.viewer);
  const scripts = {
    "scene.js": `
      import { AmbientLight, PerspectiveCamera, Scene, WebGLRenderer } from "three";
      import { addAvatar } from "./avatar.ts";
      const renderer = new WebGLRenderer({ alpha: true });
      renderer.setSize(320, 320);
      document.body.append(renderer.domElement);
      const camera = new PerspectiveCamera(30, 1);
      camera.position.set(0, 1.4, 0.8);
      await addAvatar(renderer, new Scene().add(new AmbientLight("white", 3)), camera, ${link});`,
    "models.js": `
      import { Avatar, connect } from "mien";
      import { AnimationClip, NumberKeyframeTrack } from "three";
      import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
      import { speakOnClick } from "./speak.ts";
      import { avatar } from "./vrm.ts";
      import { walkAndTalk } from "./with-mixer.ts";
      const stream = connect(${link});
      const load = (name) => new GLTFLoader().loadAsync(name);
      const plain = await load("/me.vrm").then((gltf) => new Avatar(gltf)).catch(({ code }) => code);
      const gltf = await load("/me.glb");
      gltf.animations = [new AnimationClip("", 1, [new NumberKeyframeTrack("knee_left.rotation[x]", [0], [1])])];
      const animate = walkAndTalk(gltf, stream);
      const speaker = new Avatar(await load("/me.glb"));
      const speak = speakOnClick(speaker, document.body.appendChild(document.createElement("button")));
      const talks = (model) => model.getObjectsByProperty("isMesh", true).some((mesh) => mesh.morphTargetInfluences?.some((weight) => weight > 0.9));
      globalThis.step = () => {
        avatar.update(stream.sample());
        animate(0.1);
        speak();
        const clipPlays = gltf.scene.getObjectByName("knee_left").rotation.x === 1;
        return { vrmTalks: talks(avatar.object), glbTalks: talks(gltf.scene), takeTalks: talks(speaker.object), clipPlays, plain };
      };`,
    "element.js": `
      import "mien/element";
      const element = document.createElement("mien-avatar");
      element.style.width = "320px";
      for (const [name, value] of new URLSearchParams(location.search)) element.setAttribute(name, value);
      for (const type of ["ended", "error"]) element.addEventListener(type, ({ detail }) => (document.title = detail?.message ?? type));
      document.body.append(element);`,
    "fiber.jsx": `
      import { Canvas } from "@react-three/fiber";
      import { StrictMode } from "react";
      import { createRoot } from "react-dom/client";
      import { Performer } from "./Performer.tsx";
      createRoot(document.body.appendChild(document.createElement("div"))).render(
        <StrictMode>
          <Canvas flat style={{ width: 320, height: 320 }} camera={{ fov: 30, position: [0, 1.4, 0.8], rotation: [0, 0, 0] }}>
            <ambientLight intensity={3} />
            <StrictMode><Performer streamUrl={${link}} /></StrictMode>
          </Canvas>
        </StrictMode>,
      );`,
    "greeting.jsx": `
      import { StrictMode } from "react";
      import { createRoot } from "react-dom/client";
      import { Greeting } from "./Greeting.tsx";
      createRoot(document.body.appendChild(document.createElement("div"))).render(<StrictMode><Greeting /></StrictMode>);`,
  };
  const input = Object.entries(scripts).map(([name, code]) => {
    const page = name.replace(/\.\w+$/, ".html");
    write(`page-${name}`, code);
    write(page, `${HEAD}<script type="module" src="/page-${name}"></script>`);
    return page;
  });
  write(
    "vite.config.js",
    `export default ${JSON.stringify({ oxc: { jsx: { runtime: "automatic" } }, build: { rolldownOptions: { input } } })};`,
  );
}
