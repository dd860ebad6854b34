import type { LucideIcon } from 'lucide-preact';
import type { FunctionComponent } from 'preact';
import type { Point } from 'verdure/internal';
import type { MapPoint } from '../viewport/viewport.js';

/** One press of a tool, from the pointer going down. */
export interface Press {
  move(to: MapPoint): void;
  release(): void;
  /** For Escape, and for a second finger, which turns the press into navigation. */
  cancel(): void;
}

export interface Pin {
  readonly key: number;
  readonly title: string;
  readonly at: Point;
  select(): void;
}

/** A button of the tool rail. Mouse, pen and touch all reach it as places on the ground, in metres. */
export interface Tool {
  readonly name: string;
  readonly icon: LucideIcon;
  /** Tools of one group stand together. */
  readonly group: string;
  readonly key?: string;
  /** How to use it, in a line. */
  readonly hint: string;
  readonly Panel?: FunctionComponent;
  /** A list that stands beside the rail while it is chosen. */
  readonly Dock?: FunctionComponent;
  /** Takes some of the files that are dropped while its panel is open. */
  readonly dropping?: {
    hint(): string;
    takes(name: string): boolean;
    open(files: readonly File[]): Promise<void>;
  };
  /** Dots that choose among its things. */
  pins?(): readonly Pin[];
  /** The ring under the pointer. */
  ring?(): { readonly radius: number; readonly colour: string };
  /** Dots, as x and y, on what it can act on. They show for as long as it is in hand. */
  guides?(): readonly number[];
  /** For the [ and ] keys. */
  resize?(factor: number): void;
  press?(at: MapPoint): Press | undefined;
}
