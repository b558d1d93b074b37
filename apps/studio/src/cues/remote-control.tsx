import { QrCode } from "lucide-preact";
import type { VNode } from "preact";
import { route } from "../server/api.ts";
import { patchSettings } from "../server/changes.ts";
import { linkSets } from "../server/links.ts";
import { settings, view } from "../server/state.ts";
import { CopyField } from "../ui/copy.tsx";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { Field, NumberInput } from "../ui/inputs.tsx";
import { Fold, Section } from "../ui/layout.tsx";
import { Note } from "../ui/note.tsx";
import { LocalOnlyNote, PhoneLink } from "../ui/qr-code.tsx";
import { Switch } from "../ui/switch.tsx";

const osc = view((status) => status.osc);

export function RemoteControl(): VNode {
  return (
    <Section
      title="While a game has the focus"
      hint="Keys work only in this window. A second phone, HTTP and OSC work anywhere."
    >
      <DialogButton
        icon={QrCode}
        dialog={(close) => (
          <Dialog title="Cue buttons on a phone" onClose={close}>
            <p class="muted">Scan this with the phone's camera. The link can fire cues, and nothing else.</p>
            <LocalOnlyNote />
            <PhoneLink door="cues" label="Cue page" />
          </Dialog>
        )}
      >
        Open the buttons on a phone
      </DialogButton>
      {osc.value.problem && <Note tone="warning" problem={osc.value.problem} />}
      <Fold title="OSC settings">
        <Field label="UDP port">
          <NumberInput label="OSC port" value={osc.value.port} onChange={(port) => patchSettings({ osc: { port } })} />
        </Field>
        <Switch
          label="Take OSC from other machines"
          hint="Anyone on your network can then fire cues."
          checked={settings.value.osc.remote}
          onChange={(remote) => patchSettings({ osc: { remote } })}
        />
      </Fold>
    </Section>
  );
}

/** What to paste into a Stream Deck, a script or an OSC controller. */
export function CueAddresses({ name }: { name: string }): VNode | null {
  const links = linkSets.value.data?.local;
  if (!links) return null;
  // An OSC address holds only plain ASCII, so any other name goes in an argument.
  const address = /^[\w.-]+$/.test(name) ? `/mien/cue/${name}` : `/mien/cue ${JSON.stringify(name)}`;
  return (
    <>
      <CopyField label="HTTP POST" value={links.api + route`/cues/${name}` + new URL(links.cues).search} />
      <CopyField label={`OSC, port ${osc.value.port}`} value={address} />
    </>
  );
}
