import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes, timingSafeEqual } from 'node:crypto';
import { KEY_LENGTH } from '../domain/ids.js';

const CIPHER = 'aes-256-gcm';
const IV_BYTES = 12;
const TAG_BYTES = 16;

const derive = (secret: string, purpose: string): Buffer => Buffer.from(hkdfSync('sha256', secret, '', purpose, 32));

const mac = (key: Buffer, parts: unknown[]): Buffer => createHmac('sha256', key).update(JSON.stringify(parts)).digest();

/** Belfry's own keys. `root` never changes; each `signing_<n>` takes over the signing from the one before. */
export class Keyring {
  private readonly hashKey: Buffer;
  private readonly dataKey: Buffer;
  /** Newest first. */
  private readonly signingKeys: [Buffer, ...Buffer[]];
  /** Signs user tokens, so a rotation voids those and nothing else. */
  readonly tokenKey: Buffer;

  constructor(secretJson: string) {
    const { root, ...others } = JSON.parse(secretJson) as { root: string } & Record<string, string>;
    const rotated = Object.keys(others)
      .filter((name) => /^signing_\d+$/.test(name))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => others[name] as string);
    const [newest = root, ...older] = [...rotated, root];
    this.hashKey = derive(root, 'hash');
    this.dataKey = derive(root, 'data');
    this.signingKeys = [derive(newest, 'sign'), ...older.map((secret) => derive(secret, 'sign'))];
    this.tokenKey = derive(newest, 'token');
  }

  /** For what could be guessed from a plain hash, such as an address. */
  hash(...parts: unknown[]): string {
    return mac(this.hashKey, parts).toString('hex').slice(0, KEY_LENGTH);
  }

  seal(value: unknown): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, this.dataKey, iv);
    return Buffer.concat([iv, cipher.update(JSON.stringify(value)), cipher.final(), cipher.getAuthTag()]).toString(
      'base64',
    );
  }

  open<T>(sealed: string): T {
    const bytes = Buffer.from(sealed, 'base64');
    const decipher = createDecipheriv(CIPHER, this.dataKey, bytes.subarray(0, IV_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return JSON.parse(
      Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString(),
    );
  }

  /** URL-safe text that anyone can read and nobody can alter or use for another purpose. */
  sign(purpose: string, value: unknown): string {
    return signed(this.signingKeys[0], purpose, Buffer.from(JSON.stringify(value)).toString('base64url'));
  }

  verify<T>(purpose: string, text: string): T | undefined {
    const [payload = ''] = text.split('.');
    const given = Buffer.from(text);
    const isOurs = this.signingKeys
      .map((key) => Buffer.from(signed(key, purpose, payload)))
      .some((expected) => expected.length === given.length && timingSafeEqual(expected, given));
    return isOurs ? JSON.parse(Buffer.from(payload, 'base64url').toString()) : undefined;
  }
}

const signed = (key: Buffer, purpose: string, payload: string): string =>
  `${payload}.${mac(key, [purpose, payload]).subarray(0, 18).toString('base64url')}`;
