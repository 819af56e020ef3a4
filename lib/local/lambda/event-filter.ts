import { Unsupported } from '../stack/unsupported.js';

type Test = (value: unknown) => boolean;

function compileRule(rule: unknown): Test {
  if (typeof rule !== 'object' || rule === null) return (value) => value === rule;
  const [name, operand] = Object.entries(rule)[0] ?? [];
  if (name === 'exists') return (value) => (value !== undefined && typeof value !== 'object') === operand;
  if (name === 'prefix') return (value) => typeof value === 'string' && value.startsWith(operand);
  if (name === 'anything-but' && [operand].flat().every((other) => typeof other !== 'object')) {
    return (value) => value !== undefined && ![operand].flat().includes(value);
  }
  throw new Unsupported(`the filter rule ${JSON.stringify(rule)}`);
}

/** Compiles one pattern of an event source's filter criteria. */
export function compileFilter(pattern: object): Test {
  if (Array.isArray(pattern)) {
    const rules = pattern.map(compileRule);
    return (value) => rules.some((matches) => matches(value));
  }
  if ('$or' in pattern) throw new Unsupported('$or in a filter');
  const fields = Object.entries(pattern).map(([name, inner]) => ({ name, matches: compileFilter(inner) }));
  return (value) =>
    fields.every(({ name, matches }) => matches((value as Record<string, unknown> | undefined)?.[name]));
}
