import { X } from "lucide-preact";
import type { VNode } from "preact";
import { Button } from "../ui/button.tsx";
import { Note } from "../ui/note.tsx";
import { dismiss, showFailure, type Toast, toasts } from "../ui/toasts.ts";

export function ToastList(): VNode {
  const act = async (toast: Toast): Promise<void> => {
    try {
      await toast.action?.run();
      dismiss(toast);
    } catch (error) {
      showFailure(error);
    }
  };
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <div class="toast" key={toast.message}>
          <Note tone={toast.tone} problem={toast} />
          {toast.action && (
            <Button look="small" onClick={() => act(toast)}>
              {toast.action.label}
            </Button>
          )}
          <Button icon={X} label="Dismiss" look="ghost small" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
