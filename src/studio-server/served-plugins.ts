import { messageOf } from '../core/errors.js';
import type { Registry } from '../graph/registry.js';
import { readPlugin } from '../node/plugin-files.js';
import { loadPluginsWith } from '../plugins/load.js';
import { registryOf } from '../plugins/registry.js';
import { BUILT_IN } from '../world/recipe/built-in.js';

/** The plug-ins that the studio was started with. Each load of the page reads their files again. */
export class ServedPlugins {
  registry: Registry = BUILT_IN;
  /** By digest. A page that is still open may start another worker, so earlier versions stay. */
  readonly code: Map<string, string> = new Map();

  constructor(private readonly paths: readonly string[]) {}

  /** A fault throws, and changes nothing. */
  async read(): Promise<void> {
    const plugins = await loadPluginsWith(async (path) => {
      const { code, ...id } = await readPlugin(path);
      this.code.set(id.digest, code);
      return id;
    }, this.paths);
    this.registry = registryOf(plugins);
  }

  /** For the page's root element. It is the only way in which a page learns of a plug-in. */
  async attribute(): Promise<string> {
    if (this.paths.length === 0) return '';
    const fault = await this.read().catch(messageOf);
    const plugins = this.registry.plugins.map(({ name, digest }) => ({ name, digest }));
    return ` data-plugins="${encodeURIComponent(JSON.stringify({ plugins, fault }))}"`;
  }
}
