import type { Endpoint, Reply } from '../aws/call.js';

/** Answers a GET for the pages that a test has put there, such as the certificate of a signed SNS message. */
export function webPagesEndpoint(pages: Map<string, string>): Endpoint {
  return ({ method, url }) => {
    const body = pages.get(url.href);
    if (method !== 'GET' || body === undefined) return undefined;
    const run = (): Reply => ({ status: 200, headers: { 'content-type': 'text/plain' }, body });
    return { service: 'web', operation: 'Get', input: { url: url.href }, permissions: [], readOnly: true, run };
  };
}
