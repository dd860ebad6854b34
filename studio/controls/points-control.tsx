import { Locate } from 'lucide-preact';
import type { VNode } from 'preact';
import type { JsonSchema } from 'verdure/internal';
import { Button } from '../ui/button.js';
import { inSight } from './placing.js';
import { ControlFrame, type ControlProps } from './value-controls.js';

/** A line's points are dragged on the ground. This lays them anew, for when they are out of sight or in a tangle. */
export function PointsControl(props: ControlProps): VNode {
  const { schema, field } = props;
  const count = (field.inUse as unknown[] | undefined)?.length ?? 0;
  const lay = (): void => field.set(inSight({ type: 'object', properties: { points: schema } } as JsonSchema).points);
  return (
    <ControlFrame {...props}>
      <small class="wide">{count > 0 ? 'Drag them in the view' : 'None'}</small>
      <Button
        kind="icon"
        icon={Locate}
        label="Lay the points anew"
        hint="Puts a fresh outline in the middle of the view."
        onClick={lay}
      />
    </ControlFrame>
  );
}
