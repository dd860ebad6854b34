import { dotted, InputError, type RecipePath } from '../../core/errors.js';

/** Why a lock's ground would change. */
export interface LockChange {
  readonly reason: string;
  /** What keeps the old ground; absent where that takes its file or an earlier build. */
  readonly remedy?: string;
}

const FROM_A_BUILD =
  'put that file back, or name the folder of a build that has this lock with --locks-from (locksFrom in the library)';

/** The user must choose between a lock's old ground and its new. `stamp` is that of the new. */
export class LockChangeError extends InputError {
  readonly change: LockChange;

  constructor(
    recipePath: RecipePath,
    cause: string,
    { remedy, stamp }: { readonly remedy?: string; readonly stamp?: string } = {},
  ) {
    const reason = `${dotted(recipePath)}: its ground would change, since ${cause}.`;
    super(
      [
        reason,
        `To keep the old ground, ${remedy ?? FROM_A_BUILD}.`,
        `To accept the new ground, build once with --accept-locks (acceptLocks in the library)${stamp ? `, or set stamp: "${stamp}"` : ''}.`,
      ].join('\n'),
      { code: 'lock-change', recipePath },
    );
    this.change = { reason, remedy };
  }
}
