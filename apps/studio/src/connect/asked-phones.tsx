import { X } from "lucide-preact";
import type { VNode } from "preact";
import { call, route } from "../server/api.ts";
import { view } from "../server/state.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { offerUndo } from "../ui/toasts.ts";

const phones = view((status) => status.phones);
const unanswered = view(({ diagnoses }) => diagnoses.find(({ code }) => code === "PHONE_NOT_ANSWERING") ?? null);

async function stopAsking(phone: string): Promise<void> {
  await call("DELETE", route`/phones/${phone}`);
  offerUndo(`Stopped asking ${phone}`, () => call("POST", "/phones", { phone }));
}

/** The phones whose apps send only when asked. */
export function AskedPhones(): VNode | null {
  if (phones.value.length === 0) return null;
  return (
    <Section title="Phones that Mien asks">
      <ul class="rows">
        {phones.value.map(({ phone, source }) => (
          <li key={phone} class="padded">
            <span class={`dot ${source ? "success" : "accent pulsing"}`} />
            <span class="clipped grow">{phone}</span>
            <span class="muted">{source ? "Answers" : "Asking…"}</span>
            <Button icon={X} label={`Stop asking ${phone}`} look="ghost small" onClick={() => stopAsking(phone)} />
          </li>
        ))}
      </ul>
      {unanswered.value && <Note tone="warning" problem={unanswered.value} />}
    </Section>
  );
}
