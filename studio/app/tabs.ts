import { Flower2, Microscope, Mountain } from 'lucide-preact';
import type { ViewEntry } from './views.js';

/** The tabs of the top bar. To add a view, list it here. */
export const VIEWS: readonly ViewEntry[] = [
  { name: 'World', icon: Mountain, load: () => import('../world/world-view.js') },
  { name: 'Garden', icon: Flower2, load: () => import('../garden/garden-view.js') },
  { name: 'Culture', icon: Microscope, load: () => import('../culture/culture-view.js') },
];
