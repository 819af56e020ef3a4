import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { REPEATABLE } from './aws-clients.js';

const CACHE_MILLISECONDS = 5 * 60_000;

const client = new SecretsManagerClient(REPEATABLE);
const cache = new Map<string, { value: Promise<string>; expiresAt: number }>();

/** A rotated secret is picked up within five minutes. Callers that ask at once share one request. */
export function readSecret(secretId: string): Promise<string> {
  const cached = cache.get(secretId);
  if (cached && Date.now() < cached.expiresAt) return cached.value;

  const value = fetchSecret(secretId);
  cache.set(secretId, { value, expiresAt: Date.now() + CACHE_MILLISECONDS });
  value.catch(() => cache.delete(secretId));
  return value;
}

/** Reads a JSON secret that must have these keys. Unlike JSON.parse, it never quotes the secret in an error. */
export async function readSecretFields<Key extends string>(
  secretId: string,
  keys: Key[],
): Promise<Record<Key, string>> {
  const text = await readSecret(secretId);
  try {
    const fields = JSON.parse(text);
    if (keys.every((key) => typeof fields[key] === 'string')) return fields;
  } catch {
    // Reported below.
  }
  throw new MalformedSecret(`The secret ${secretId} must be JSON with ${keys.join(', ')}.`);
}

class MalformedSecret extends Error {
  override name = 'MalformedSecret';
}

async function fetchSecret(secretId: string): Promise<string> {
  const { SecretString } = await client.send(new GetSecretValueCommand({ SecretId: secretId }));
  if (!SecretString) throw new MalformedSecret(`The secret ${secretId} holds no text.`);
  return SecretString;
}
