import type { Codecs, DeflateOptions } from '../core/host.js';
import { viewOf } from './bytes.js';
import { formatKernels } from './kernels.js';

export const ZLIB_HEADER: Uint8Array = Uint8Array.of(0x78, 0x01);
/** Below this, the kernel's plain block header would outweigh the data. */
const SMALL = 4096;
const SCRATCH_BYTES = 16384;

/** What ends a zlib stream of pieces: an empty final block and the checksum. */
export function zlibEnd(adler: number): Uint8Array {
  const bytes = Uint8Array.of(0x03, 0x00, 0, 0, 0, 0);
  viewOf(bytes).setUint32(2, adler);
  return bytes;
}

/** Deflates filtered samples that lie in the kernels' memory. The result may lie there too, so copy it within the scope. */
export function deflateRuns(
  address: number,
  length: number,
  framing: DeflateOptions['framing'],
  codecs: Codecs,
): Uint8Array {
  const kernels = formatKernels();
  if (length < SMALL) return codecs.deflate(kernels.u8(address, length), { effort: 'runs', framing });
  const target = kernels.allocate(2 * length + 512);
  const packed = kernels.call.deflateRuns(address, length, target + 2, kernels.allocate(SCRATCH_BYTES));
  if (framing === 'piece') return kernels.u8(target + 2, packed);
  const stream = kernels.u8(target, packed + 8);
  stream.set(ZLIB_HEADER);
  stream.set(zlibEnd(kernels.call.adler32(address, length)), packed + 2);
  return stream;
}
