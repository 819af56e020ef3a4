/** The stack holds something that the runtime would otherwise get wrong without a word. */
export class Unsupported extends Error {
  constructor(what: string) {
    super(`The local runtime cannot run ${what}.`);
  }
}
