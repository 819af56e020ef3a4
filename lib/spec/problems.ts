/** Records one problem. `message` says what is wrong and how to fix it. */
export type Report = (place: string, message: string) => void;

export interface Problem {
  place: string;
  message: string;
}

export class SpecError extends Error {
  override readonly name = 'SpecError';

  constructor(readonly problems: Problem[]) {
    const count = problems.length === 1 ? '1 problem' : `${problems.length} problems`;
    super([`The spec has ${count}:`, ...problems.map(({ place, message }) => `  - ${place}: ${message}`)].join('\n'));
  }
}

/** Runs `work` to its end, then throws all that it reported as one error. */
export function collectProblems<T>(work: (report: Report) => T | undefined): T {
  const problems = new Map<string, Problem>();
  const result = work((place, message) => problems.set(`${place}: ${message}`, { place, message }));
  if (problems.size > 0 || result === undefined) throw new SpecError([...problems.values()]);
  return result;
}

/** A report for the places inside `parent`; an empty place is `parent` itself. */
export const within =
  (parent: string, report: Report): Report =>
  (place, message) =>
    report([parent, place].filter(Boolean).join('.'), message);
