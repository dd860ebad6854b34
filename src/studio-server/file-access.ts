import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, parse, relative, sep } from 'node:path';
import { InputError } from '../core/errors.js';
import { locateFile } from '../node/files.js';

/** The steps from a folder down to a path; undefined if the path is elsewhere. */
function stepsDown(folder: string, path: string): string[] | undefined {
  const way = relative(folder, path);
  const steps = way.split(sep).filter(Boolean);
  return isAbsolute(way) || steps[0] === '..' ? undefined : steps;
}

function isVisible(steps: readonly string[] | undefined): steps is readonly string[] {
  return steps?.every((step) => !step.startsWith('.')) ?? false;
}

/** Where a path leads once links are followed, whether or not its last parts exist. */
async function destinationOf(path: string): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  return real ?? (dirname(path) === path ? path : join(await destinationOf(dirname(path)), basename(path)));
}

/** Decides which files the studio may touch: those beside the recipe, and those that the recipe names. */
export class FileAccess {
  /** All that the recipe has named since the start, so that undo can bring a file back. */
  private readonly named: Set<string> = new Set();

  constructor(private readonly folder: string) {}

  locate(path: string): string {
    return locateFile(this.folder, path);
  }

  /** For paths that the user wrote in the file itself, which may lead anywhere. */
  trust(paths: readonly string[]): void {
    for (const path of paths) this.named.add(this.locate(path));
  }

  /** A page may not widen its own reach by saving a recipe that names more. */
  async checkNaming(paths: readonly string[]): Promise<void> {
    for (const path of paths) {
      if (!this.named.has(this.locate(path)) && !(await this.stepsInside(path)))
        throw new InputError(
          `${path}: the studio can only add files that lie in the recipe's folder. Move it there, or name it in the recipe with a text editor.`,
        );
    }
  }

  async checkRead(path: string): Promise<void> {
    const full = this.locate(path);
    const real = await destinationOf(full);
    if ((await this.stepsInside(path))?.length === 1) return;
    for (const named of this.named) {
      const isSidecar = dirname(full) === dirname(named) && basename(full).startsWith(`${parse(named).name}.`);
      if (full === named || (isSidecar && dirname(real) === (await destinationOf(dirname(named))))) return;
      if (isVisible(stepsDown(named, full)) && isVisible(stepsDown(await destinationOf(named), real))) return;
    }
    throw new InputError(`${path}: the studio reads only the files beside the recipe or named by it`);
  }

  /** New files go beside the recipe, or into a folder beside it. */
  async checkWrite(path: string): Promise<void> {
    const depth = (await this.stepsInside(path))?.length ?? 0;
    if (depth < 1 || depth > 2) throw new InputError(`${path}: the studio writes only beside the recipe`);
  }

  private async stepsInside(path: string): Promise<readonly string[] | undefined> {
    const full = this.locate(path);
    const steps = stepsDown(await destinationOf(this.folder), await destinationOf(full));
    return isVisible(stepsDown(this.folder, full)) && isVisible(steps) ? steps : undefined;
  }
}
