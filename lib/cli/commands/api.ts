import { type Command, InvalidArgumentError } from 'commander';
import type { Method } from '../../client/index.js';
import { jsonObject } from '../arguments.js';
import { connect } from '../connection.js';
import { print } from '../output.js';

const METHODS: Method[] = ['GET', 'POST', 'PUT', 'DELETE'];

function httpMethod(text: string): Method {
  const method = METHODS.find((name) => name === text.toUpperCase());
  if (!method) throw new InvalidArgumentError(`Use one of ${METHODS.join(', ')}.`);
  return method;
}

function apiPath(text: string): string {
  if (!/^\/\w/.test(text)) throw new InvalidArgumentError('Give a path such as /v1/users/ada.');
  return text;
}

export function addApiCommand(program: Command): void {
  program
    .command('api')
    .description('call any route, and print its answer')
    .argument('<method>', METHODS.join(', '), httpMethod)
    .argument('<path>', 'such as /v1/users/ada', apiPath)
    .argument('[body]', 'JSON, or @file', jsonObject)
    .action(async (method: Method, path: string, body: object | undefined, _options, command: Command) => {
      if (method === 'GET' && body) command.error('A GET takes no body. Put its fields in the path’s query.');
      const answer = (await (await connect(command)).request(method, path, body)) ?? {};
      print(command, answer, () => JSON.stringify(answer, null, 2));
    });
}
