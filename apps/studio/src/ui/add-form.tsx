import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useAttempt } from "./errors.tsx";
import { TextInput } from "./inputs.tsx";

interface AddFormProps {
  label: string;
  placeholder: string;
  action: string;
  onSubmit(text: string): unknown;
}

/** One line of text and its button. The text stays if it is refused. */
export function AddForm({ label, placeholder, action, onSubmit }: AddFormProps): VNode {
  const [text, setText] = useState("");
  const attempt = useAttempt();
  const submit = (event: Event): void => {
    event.preventDefault();
    void attempt(async () => {
      await onSubmit(text.trim());
      setText("");
    });
  };
  return (
    <form class="row" onSubmit={submit}>
      <TextInput eager label={label} placeholder={placeholder} value={text} onChange={setText} />
      <button type="submit" class="button" disabled={text.trim() === ""}>
        {action}
      </button>
    </form>
  );
}
