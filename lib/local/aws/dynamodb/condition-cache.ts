// dynalite takes longer to parse a condition than to do the rest of a request, and the same few come again and again.

type Values = Record<string, object>;

interface Context {
  attrNames?: Record<string, string>;
  attrVals?: Values;
  unusedAttrNames: Record<string, true>;
  unusedAttrVals: Record<string, true>;
}

/** A text is the reason for a refusal. */
type Parse = (text: string, options: { context: Context }) => { expression: object } | string;

/** Whether these are valid depends on their values, and not only on the values' types. */
const CHECKS_VALUES = /\b(between|attribute_type)\b/i;
const MOST_KEPT = 1_000;

function withValues(node: object, names: Map<object, string>, values: Values): object {
  const name = names.get(node);
  if (name) return values[name] as object;
  if (!('args' in node)) return node;
  return { ...node, args: (node.args as object[]).map((arg) => withValues(arg, names, values)) };
}

export function cached(parse: Parse): Parse {
  const known = new Map<string, { parsed: ReturnType<Parse>; names: Map<object, string> }>();
  return (text, options) => {
    if (CHECKS_VALUES.test(text)) return parse(text, options);
    const { attrNames, attrVals = {}, unusedAttrNames, unusedAttrVals } = options.context;
    const values = Object.entries(attrVals);
    const key = JSON.stringify([text, attrNames, values.map(([name, value]) => name + Object.keys(value))]);
    if (known.size >= MOST_KEPT) known.clear();
    const { parsed, names } = known.get(key) ?? {
      parsed: parse(text, options),
      names: new Map(values.map(([name, value]) => [value, name])),
    };
    known.set(key, { parsed, names });
    if (typeof parsed === 'string') return parsed;
    for (const name of text.match(/[#:]\w+/g) ?? []) delete (name[0] === '#' ? unusedAttrNames : unusedAttrVals)[name];
    return { ...parsed, expression: withValues(parsed.expression, names, attrVals) };
  };
}
