import { existsSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { mockClient } from 'aws-sdk-client-mock';
import { onTestFinished } from 'vitest';
import type { EmailMessage, SmsMessage } from '../../lib/providers/types.js';

export const SAMPLES = new URL('../../../shared/samples/', import.meta.url);
export const hasSamples = existsSync(SAMPLES);
export const sample = (path: string) => readFileSync(new URL(path, SAMPLES), 'utf8');

export const sesRegion = { configurationSets: { tracked: 'opens', untracked: 'plain', verification: 'verify' } };
export const awsSms = {
  provider: 'aws',
  originationIdentity: '+12125550101',
  configurationSet: 'texts',
  optOutList: 'Default',
} as const;

export const email: EmailMessage = {
  notificationId: 'N1',
  from: 'Acme <hello@acme.example>',
  to: 'ada@example.com',
  subject: "Tom & Jerry's <b>",
  text: 'Hello',
  html: '<p>Hello</p>',
  tracking: 'untracked',
};

export const sms: SmsMessage = {
  notificationId: 'N1',
  to: '+14155552671',
  text: "Tom & Jerry's <b> + 100%",
  promotional: false,
  timeToLiveSeconds: 600,
};

/** As real ones do, it quotes the address. */
export const awsError = (name: string, httpStatusCode: number, extra = {}) =>
  Object.assign(new Error('Refused for ada@example.com'), { name, $metadata: { httpStatusCode }, ...extra });

export function mockSecrets(secrets: Record<string, string>) {
  const mock = mockClient(SecretsManagerClient);
  mock.on(GetSecretValueCommand).callsFake(({ SecretId }) => ({ SecretString: secrets[SecretId] }));
  return mock;
}

export type Respond = (response: ServerResponse) => void;

/** A server that lives for one test and records what reaches it. */
export async function loopback(respond: Respond) {
  const requests: { url?: string; headers: IncomingMessage['headers']; body: string }[] = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    requests.push({ url: request.url, headers: request.headers, body });
    respond(response);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, requests };
}

export const reply =
  (status: number, body: unknown, headers = {}): Respond =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
