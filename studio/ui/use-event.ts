import { useEffect, useRef } from 'preact/hooks';
import { dialog } from './dialog.js';

/** Listens on the window for as long as the component is shown. */
export function useEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const call = (event: WindowEventMap[Name]): void => latest.current(event);
    addEventListener(name, call);
    return () => removeEventListener(name, call);
  }, [name]);
}

/** Keys by name, such as `g`, `mod+z` or `mod+shift+z`. They are off while the user types, and under a dialog. */
export function useShortcuts(actions: Readonly<Record<string, () => unknown>>): void {
  useEvent('keydown', (event) => {
    const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
    const isCommand = ctrlKey || metaKey;
    const typing = isCommand
      ? 'textarea, [contenteditable], [type=text]:not([inputmode]), [type=search]'
      : 'textarea, [contenteditable], select, [type=text], [type=search]';
    const name = `${isCommand ? `mod+${shiftKey ? 'shift+' : ''}` : ''}${key?.toLowerCase()}`;
    // The 3D view takes its keys by their place, and on another layout those have the tools' letters.
    if (event.defaultPrevented) return;
    // The editor lies in a shadow root, which hides the true target.
    const [target] = event.composedPath() as Element[];
    if (altKey || dialog.peek() || target.matches?.(typing) || !Object.hasOwn(actions, name)) return;
    event.preventDefault();
    actions[name]();
  });
}
