import { Star, Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { discard } from "../server/changes.ts";
import { Button } from "../ui/button.tsx";
import { editTake, takeRoute } from "./takes.ts";

export function StarButton({ name, isStarred }: { name: string; isStarred: boolean }): VNode {
  return (
    <Button
      icon={Star}
      label={`Star ${name}`}
      look="ghost star"
      pressed={isStarred}
      onClick={() => editTake(name, { star: !isStarred })}
    />
  );
}

export function DeleteButton({ name }: { name: string }): VNode {
  return <Button icon={Trash2} label={`Delete ${name}`} look="ghost" onClick={() => discard(takeRoute(name), name)} />;
}
