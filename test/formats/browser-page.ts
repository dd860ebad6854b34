import { portableCodecs } from '../../src/core/portable-codecs.js';
import { messagesOf } from '../../src/core/warnings.js';
import { memorySource } from '../../src/formats/bytes.js';
import { loadGround } from '../../src/formats/ground.js';

async function open(path: string) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} is missing`);
  return memorySource(path, new Uint8Array(await response.arrayBuffer()));
}

globalThis.readGround = async (path: string) => {
  const { grid, size, place, warnings } = await loadGround(
    { path },
    { files: { open, list: async () => undefined }, codecs: portableCodecs },
  );
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', grid.data));
  return {
    digest: [...digest].map((byte) => byte.toString(16).padStart(2, '0')).join(''),
    size,
    place,
    warnings: messagesOf(warnings),
  };
};
