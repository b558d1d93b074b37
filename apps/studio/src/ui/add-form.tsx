import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Errors, useAttempt } from "./errors.tsx";
import { TextInput } from "./inputs.tsx";

interface AddFormProps {
  label: string;
  placeholder: string;
  action: string;
  onSubmit(text: string): unknown;
}

function Form({ label, placeholder, action, onSubmit }: AddFormProps): VNode {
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

/** One line of text and its button. Text that is refused stays, with the reason under it. */
export function AddForm(props: AddFormProps): VNode {
  return (
    <div class="stack add-form">
      <Errors>
        <Form {...props} />
      </Errors>
    </div>
  );
}
