import nodeCrypto from 'node:crypto';
import type { Scheduler } from '../time/scheduler.js';

/** Fills a buffer with random bytes. */
export type Entropy = <View extends ArrayBufferView>(view: View) => View;

const POOL_BYTES = 65_536;

/** The same seed gives the same bytes. */
export function seededEntropy(seed: number | string): Entropy {
  const key = nodeCrypto.createHash('sha256').update(String(seed)).digest();
  const keystream = nodeCrypto.createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  let pool = Buffer.alloc(0);
  let used = 0;
  return (view) => {
    if (used + view.byteLength > pool.length) {
      pool = keystream.update(Buffer.alloc(Math.max(POOL_BYTES, view.byteLength)));
      used = 0;
    }
    used += pool.copy(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), 0, used);
    return view;
  };
}

const fractionBytes = Buffer.alloc(6);

export const randomFraction = (fill: Entropy): number => fill(fractionBytes).readUIntBE(0, 6) / 2 ** 48;

function seededFunctions(fill: Entropy): object {
  const hex = (bytes: number): string => fill(Buffer.alloc(bytes)).toString('hex');
  return {
    getRandomValues: fill,
    randomBytes: (size: number) => fill(Buffer.alloc(size)),
    randomUUID: () => `${hex(4)}-${hex(2)}-4${hex(2).slice(1)}-8${hex(2).slice(1)}-${hex(6)}`,
    randomInt: (a: number, b?: number) =>
      (b === undefined ? 0 : a) + Math.floor(randomFraction(fill) * (b === undefined ? a : b - a)),
  };
}

/** Web Crypto works on other threads, so the turns wait for it. With `entropy`, random values come from there. */
export function fakeCrypto(scheduler: Scheduler, entropy?: Entropy): { web: object; node: object } {
  const subtle = new Proxy(crypto.subtle, {
    get: (real, name) => {
      const member = Reflect.get(real, name);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]) => scheduler.hold(() => member.apply(real, args));
    },
  });
  const seeded = entropy && seededFunctions(entropy);
  const web = {
    getRandomValues: crypto.getRandomValues.bind(crypto),
    randomUUID: nodeCrypto.randomUUID,
    ...seeded,
    subtle,
  };
  return { web, node: { ...nodeCrypto, ...seeded, subtle, webcrypto: web } };
}
