import { CircleAlert, CircleCheck, TriangleAlert, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { dismiss, notices } from '../state/notices.js';
import { Button } from './button.js';

const ICONS = { done: CircleCheck, warning: TriangleAlert, error: CircleAlert };

export function Notices(): VNode {
  return (
    <div class="notices">
      {notices.value.map((notice) => {
        const [Icon, { action }] = [ICONS[notice.kind], notice];
        const act = (): void => {
          dismiss(notice);
          action?.run();
        };
        return (
          <div key={notice.text} class={`notice ${notice.kind}`} role={notice.kind === 'error' ? 'alert' : 'status'}>
            <Icon size={16} />
            <p>{notice.text}</p>
            {action && <Button label={action.label} onClick={act} />}
            <Button kind="icon" icon={X} label="Dismiss" onClick={() => dismiss(notice)} />
          </div>
        );
      })}
    </div>
  );
}
