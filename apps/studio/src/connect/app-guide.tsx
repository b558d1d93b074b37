import { CAPTURE_APPS, type CaptureApp } from "@mien/dialects";
import { ChevronRight, X } from "lucide-preact";
import type { VNode } from "preact";
import { remembered } from "../remembered.ts";
import { api, call } from "../server/api.ts";
import { view } from "../server/state.ts";
import { labelOf } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { CopyField } from "../ui/copy.tsx";
import { AddForm } from "../ui/inputs.tsx";
import { RowButton, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { defineUndo } from "../ui/undo.ts";
import { LocalOnlyNote, PhoneLink } from "./phone-link.tsx";

const chosenApp = remembered("app", "");

const addresses = view((status) => status.addresses.map(({ address }) => address));
const listeners = view((status) => status.listeners.filter(({ transport }) => transport === "udp"));
const silence = view(({ diagnoses }) => diagnoses.find(({ code }) => code === "NO_PACKETS") ?? null);

const ask = (phone: string): Promise<unknown> => call(api.phones.$post, { json: { phone } });

function AppList(): VNode {
  return (
    <ul class="rows">
      {CAPTURE_APPS.map(({ id, name, captures }) => (
        <li key={id}>
          <RowButton title={name} detail={labelOf(captures)} onClick={() => (chosenApp.value = id)}>
            <ChevronRight size={16} aria-hidden />
          </RowButton>
        </li>
      ))}
    </ul>
  );
}

function AppSteps({ app }: { app: CaptureApp }): VNode {
  const [address = location.hostname, ...others] = addresses.value;
  const listener = listeners.value.find(({ dialect }) => dialect === app.dialect);
  const port = listener?.port ?? 0;
  return (
    <>
      <LocalOnlyNote />
      {listener?.problem && <Note tone="error" problem={listener.problem} />}
      {app.pairing === "enter" && (
        <div class="target">
          <CopyField label="Address" value={address} look="large" />
          <CopyField label="Port" value={String(port)} look="large" />
        </div>
      )}
      <ol class="steps">
        {app.steps({ address, port }).map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
      {app.pairing === "scan" && <PhoneLink page="ingest" label="Sender link" />}
      {app.pairing === "ask" && (
        <AddForm
          label="The phone's address"
          placeholder="The phone's address, like 192.168.1.20"
          action="Connect"
          onSubmit={ask}
        />
      )}
      {silence.value && (
        <details class="card listening">
          <summary class="row">
            <span class="dot accent pulsing" />
            <span class="grow">Listening for your phone</span>
            <span class="link">Nothing happens?</span>
          </summary>
          <p class="muted">
            {silence.value.message} {silence.value.hint}
          </p>
          {others.length > 0 && <p class="muted">This computer is also at {others.join(", ")}.</p>}
        </details>
      )}
    </>
  );
}

/** Asks which app the phone has, and then shows that app's steps alone. */
export function AppGuide(): VNode {
  const app = CAPTURE_APPS.find(({ id }) => id === chosenApp.value);
  if (!app) {
    return (
      <Section title="Which app is on your iPhone?" hint="If you have none, Live Link Face is free on the App Store.">
        <AppList />
      </Section>
    );
  }
  const change = (
    <Button look="ghost small" onClick={() => (chosenApp.value = "")}>
      Change app
    </Button>
  );
  return (
    <Section title={`Set up ${app.name}`} actions={change}>
      <AppSteps app={app} />
    </Section>
  );
}

const phones = view((status) => status.phones);
const unanswered = view(({ diagnoses }) => diagnoses.find(({ code }) => code === "PHONE_NOT_ANSWERING") ?? null);

const offerAskingUndo = defineUndo("asked phone", { revert: ask });

async function stopAsking(phone: string): Promise<void> {
  await call(api.phones[":phone"].$delete, { param: { phone } });
  offerAskingUndo(`Stopped asking ${phone}`, phone);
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
