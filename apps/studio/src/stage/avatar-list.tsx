import { Check, Download, Trash2, Upload } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { download, route } from "../server/api.ts";
import { discard, ownRoute } from "../server/changes.ts";
import { wornAvatar } from "../server/state.ts";
import { Button } from "../ui/button.tsx";
import { useAttempt } from "../ui/errors.tsx";
import { FileButton } from "../ui/file-button.tsx";
import { Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { inBytes } from "../words.ts";
import { addAvatar, avatarList, wear } from "./avatars.ts";

interface AvatarRowProps {
  name: string;
  detail: string;
  isWorn: boolean;
  onWear(): unknown;
  children?: ComponentChildren;
}

function AvatarRow({ name, detail, isWorn, onWear, children }: AvatarRowProps): VNode {
  const attempt = useAttempt();
  return (
    <li>
      <button type="button" class="row-main" aria-pressed={isWorn} onClick={() => isWorn || attempt(onWear)}>
        <span class="two-lines">
          <strong>{name}</strong>
          <small>{detail}</small>
        </span>
        {isWorn && <Check size={16} aria-hidden />}
      </button>
      {children}
    </li>
  );
}

function remove(name: string, isWorn: boolean): Promise<void> {
  const wearer = ownRoute("/avatar");
  return discard(route`/avatars/${name}`, name, () => isWorn && wear(name, wearer));
}

export function AvatarList(): VNode {
  const worn = wornAvatar.value;
  const { data, problem } = avatarList.value;
  return (
    <Section title="Avatar">
      <FileButton icon={Upload} look="drop-zone" accept=".glb,.gltf,.vrm" onFiles={([file]) => addAvatar(file)}>
        Drop in a GLB or VRM, or choose one
      </FileButton>
      {problem && <Note tone="error" problem={problem} />}
      <ul class="rows" aria-label="Avatars">
        {worn.origin === "option" && <AvatarRow name={worn.name} detail="From --avatar" isWorn onWear={() => {}} />}
        <AvatarRow
          name="Built-in character"
          detail="Yours to use and change"
          isWorn={worn.origin === "built-in"}
          onWear={() => wear(null)}
        >
          <Button
            icon={Download}
            label="Save the built-in character"
            look="ghost"
            onClick={() => download("/character.glb", "mien-character.glb")}
          />
        </AvatarRow>
        {data?.avatars.map(({ name, bytes }) => {
          const isWorn = worn.origin === "workspace" && worn.name === name;
          return (
            <AvatarRow key={name} name={name} detail={inBytes(bytes)} isWorn={isWorn} onWear={() => wear(name)}>
              <Button icon={Trash2} label={`Delete ${name}`} look="ghost" onClick={() => remove(name, isWorn)} />
            </AvatarRow>
          );
        })}
      </ul>
    </Section>
  );
}
