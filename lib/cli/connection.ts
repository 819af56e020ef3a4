// Which Belfry a command talks to.
import type { Command } from 'commander';
import { type Client, createClient } from '../client/index.js';
import { isLoopback } from '../local/http.js';
import { LOCAL_KEY } from '../local/local-credentials.js';
import type { Outputs } from './aws/outputs.js';

export const LOCAL_PORT = 4000;

export interface TargetOptions {
  url?: string;
  key?: string;
  stack?: string;
  instance?: string;
}

export interface Target {
  url: string;
  isLocal: boolean;
  /** Absent when none was given for a deployed stack. */
  key?: string;
  /** Present with `--stack`. */
  outputs?: Outputs;
}

export function addTargetOptions(command: Command): void {
  command
    .option('--url <url>', `the API (default: BELFRY_URL, or the local runtime on port ${LOCAL_PORT})`)
    .option('--key <key>', `an API key (default: BELFRY_KEY, or ${LOCAL_KEY} on this machine)`)
    .option('--stack <name>', 'find the API in this CloudFormation stack, with your AWS credentials')
    .option('--instance <id>', 'which Belfry, when the stack has several');
}

function readUrl(text: string): URL {
  const url = URL.parse(text.trim());
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname))) return url;
  throw new Error('The API’s URL must start with https://, or with http:// for 127.0.0.1 or localhost.');
}

export async function findTarget(command: Command): Promise<Target> {
  const { url: given, key: givenKey, stack, instance } = command.optsWithGlobals<TargetOptions>();
  if (stack !== undefined && given !== undefined) command.error('Give --url or --stack, not both.');
  if (instance !== undefined && stack === undefined) command.error('--instance needs --stack.');
  const outputs =
    stack === undefined ? undefined : await (await import('./aws/outputs.js')).readOutputs(stack, instance);
  const url = readUrl(outputs?.ApiUrl ?? given ?? (process.env.BELFRY_URL || `http://127.0.0.1:${LOCAL_PORT}`));
  const isLocal = isLoopback(url.hostname);
  const key = (givenKey ?? process.env.BELFRY_KEY)?.trim() || (isLocal ? LOCAL_KEY : undefined);
  return { url: url.href.replace(/\/$/, ''), isLocal, key, outputs };
}

export function clientFor({ url, key }: Target): Client {
  if (key) return createClient({ url, key });
  throw new Error('Give an API key in BELFRY_KEY or --key. "belfry keys create --stack <name>" makes the first one.');
}

export const connect = async (command: Command): Promise<Client> => clientFor(await findTarget(command));
