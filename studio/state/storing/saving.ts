/** Whether what is on the screen is stored. */
export interface Saving {
  readonly state: 'saved' | 'saving' | 'failed';
  /** Where it is kept, as in "in this browser". */
  readonly place: string;
  /** Why it failed. */
  readonly reason?: string;
}
