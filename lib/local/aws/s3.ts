import { type Endpoint, notEmulated, type Reply } from './call.js';

const HOST = /^(?:(.+)\.)?s3\.[a-z-]+-\d\.amazonaws\.com$/;

const xmlError = (status: number, code: string): Reply => ({
  status,
  headers: { 'content-type': 'application/xml' },
  body: `<Error><Code>${code}</Code></Error>`,
});

/** `GetObject` alone, for attachments. */
export class S3 {
  /** By `bucket/key`. */
  readonly objects = new Map<string, { body: Buffer; contentType: string }>();

  readonly endpoint: Endpoint = ({ url, method }) => {
    const host = HOST.exec(url.hostname);
    if (!host) return undefined;
    const path = decodeURIComponent(host[1] ? host[1] + url.pathname : url.pathname.slice(1));
    return {
      service: 's3',
      operation: 'GetObject',
      input: { path },
      permissions: [{ action: 's3:GetObject', resource: `arn:aws:s3:::${path}` }],
      readOnly: true,
      throttled: () => xmlError(503, 'SlowDown'),
      run: () => {
        if (method !== 'GET') notEmulated('S3', method);
        const object = this.objects.get(path);
        if (!object) return xmlError(404, 'NoSuchKey');
        const headers = { 'content-type': object.contentType, 'content-length': String(object.body.length) };
        return { status: 200, headers, body: object.body };
      },
    };
  };
}
