/** A refusal that the caller can act on. Its message names the cause and the fix. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

export const invalid = (field: string, message: string): Refusal => new Refusal(422, 'invalid', message, field);

export const unreadable = (message: string): Refusal => new Refusal(400, 'unreadable', message);

export const unauthorized = (message: string): Refusal => new Refusal(401, 'unauthorized', message);

export const forbidden = (message: string, field?: string): Refusal => new Refusal(403, 'forbidden', message, field);

export const notFound = (message: string): Refusal => new Refusal(404, 'not_found', message);

export const conflict = (code: string, message: string, field?: string): Refusal =>
  new Refusal(409, code, message, field);

export const tooLarge = (message: string): Refusal => new Refusal(413, 'too_large', message);

export const unavailable = (message: string): Refusal => new Refusal(503, 'unavailable', message);

/** Nothing went wrong, but the queue should bring this message back later. */
export class HandBack extends Error {}
