const TYPED_INTO =
  "textarea, select, [contenteditable], dialog *, input:not([type=range], [type=checkbox], [type=radio], [type=color])";

/** Whether a key press is free to be a shortcut or a cue: not typed into a field or a dialog, nor the browser's own. */
export function isFreeKey(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return false;
  return !(event.target instanceof Element && event.target.matches(TYPED_INTO));
}
