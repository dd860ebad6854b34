import { describe, expect, test } from 'vitest';
import { joinBytes, portableCodecs } from '../../src/core/portable-codecs.js';
import { nodeCodecs } from '../../src/node/codecs.js';

const bytes = Uint8Array.from({ length: 200_000 }, (_, i) => (i * i) >> 13);

describe.each([
  ['portable', portableCodecs, nodeCodecs],
  ['Node', nodeCodecs, portableCodecs],
])('%s codecs', (_, codecs, other) => {
  test('pieces join into one stream', () => {
    const parts = [bytes.subarray(0, 777), bytes.subarray(777)];
    const pieces = parts.map((part) => codecs.deflate(part, { effort: 'runs', framing: 'piece' }));
    const whole = other.inflate(joinBytes([...pieces, Uint8Array.of(3, 0)]), 'raw', bytes.length);
    expect(Buffer.compare(whole, bytes)).toBe(0);
  });

  test('a stream past its limit, or cut short, is refused', () => {
    const packed = other.deflate(bytes, { effort: 'small', framing: 'zlib' });
    expect(() => codecs.inflate(packed, 'zlib', 1000)).toThrow(RangeError);
    expect(() => codecs.inflate(packed.subarray(0, 500), 'zlib', bytes.length)).toThrow();
  });

  test('the CRC has its standard check value', () => {
    expect(codecs.crc32(new TextEncoder().encode('123456789'))).toBe(0xcbf43926);
  });
});
