/** The codes that any route may answer with. A 409 has one of its own, and `unreachable` means no answer came. */
export type ErrorCode =
  | 'unreadable'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'method_not_allowed'
  | 'too_large'
  | 'invalid'
  | 'throttled'
  | 'unavailable'
  | 'unreachable'
  | 'unexpected_response'
  | (string & {});

export interface ErrorDetails {
  status: number;
  code: ErrorCode;
  message: string;
  field?: string;
  retryAfterSeconds?: number;
  cause?: unknown;
}

export class BelfryError extends Error {
  override readonly name = 'BelfryError';
  /** The HTTP status, or 0 when no answer came. */
  readonly status: number;
  readonly code: ErrorCode;
  /** The path of the field at fault, such as `data.reset_url`. */
  readonly field?: string;
  readonly retryAfterSeconds?: number;
  /** Repeat the call with this key within 24 hours, and it takes effect at most once. */
  idempotencyKey?: string;

  constructor({ status, code, message, field, retryAfterSeconds, cause }: ErrorDetails) {
    super(message, cause === undefined ? undefined : { cause });
    this.status = status;
    this.code = code;
    this.field = field;
    this.retryAfterSeconds = retryAfterSeconds;
  }

  /** Nothing is wrong with the request, so it may succeed later. */
  get isTransient(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}
