import type { Verdict } from '../hooks.js';
import { type HttpReply, type HttpRequest, jsonReply } from '../http.js';

export interface Permission {
  action: string;
  resource: string;
  /** Values for the policy's condition keys. */
  context?: Record<string, string>;
}

export interface Reply extends HttpReply {
  /** DynamoDB capacity. */
  units?: number;
  /** A fault that strikes once the call has taken effect. */
  fate?: 'lost_reply' | 'crash_after';
}

/** A request that its service has read but not yet carried out. */
export interface Call {
  service: string;
  operation: string;
  input: unknown;
  permissions: Permission[];
  /** It changes nothing. */
  readOnly?: boolean;
  run(verdict: Verdict): Reply | Promise<Reply>;
  /** The service's own way to say "slow down", where it is not `ThrottlingException`. */
  throttled?(): Reply;
}

/** Returns nothing for a request that is not its own. */
export type Endpoint = (request: HttpRequest) => Call | undefined;

export class ServiceError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly status = 400,
    readonly details: object = {},
    readonly units = 0,
  ) {
    super(message);
  }

  reply(): Reply {
    const body = { __type: this.code, message: this.message, ...this.details };
    return { ...jsonReply(this.status, body, { 'x-amzn-errortype': this.code }), units: this.units };
  }
}

export function notEmulated(service: string, operation: string): never {
  throw new ServiceError('UnknownOperationException', `The local runtime has no ${service} ${operation}.`);
}

/** The region in a host name such as `sqs.us-east-1.amazonaws.com`, when the host is this service's. */
export function regionOf({ url }: HttpRequest, prefix: string): string | undefined {
  const [, service, region] = /^(.+)\.([a-z-]+-\d)\.amazonaws\.com$/.exec(url.hostname) ?? [];
  return service === prefix ? region : undefined;
}

/** An endpoint for AWS's JSON protocol, in which a header names the operation. */
export function jsonEndpoint<Input>(
  service: string,
  read: (operation: string, input: Input) => Omit<Call, 'service' | 'operation' | 'input'>,
): Endpoint {
  return (request) => {
    if (!regionOf(request, service)) return undefined;
    const operation = request.headers['x-amz-target']?.split('.')[1] ?? '';
    const input = JSON.parse(request.body.toString());
    return { service, operation, input, ...read(operation, input) };
  };
}
