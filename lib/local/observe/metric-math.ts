import jsep from 'jsep';
import { Unsupported } from '../stack/unsupported.js';

/** One period's value; undefined where there is no data point. */
export type Point = number | undefined;
export type Formula = (pointOf: (id: string) => Point) => Point;

jsep.addBinaryOp('OR', 1);
jsep.addBinaryOp('AND', 2);

const OPERATORS: Record<string, (a: number, b: number) => number | boolean | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0 ? undefined : a / b),
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  AND: (a, b) => a !== 0 && b !== 0,
  '&&': (a, b) => a !== 0 && b !== 0,
  OR: (a, b) => a !== 0 || b !== 0,
  '||': (a, b) => a !== 0 || b !== 0,
};

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

const ACROSS_SERIES: Record<string, (values: number[]) => number> = {
  SUM: sum,
  AVG: (values) => sum(values) / values.length,
  MAX: (values) => Math.max(...values),
  MIN: (values) => Math.min(...values),
};

const PER_POINT: Record<string, (points: Point[]) => Point> = {
  FILL: ([point, filler]) => point ?? filler,
  IF: ([condition, yes, no]) => (condition === undefined ? undefined : condition ? (yes ?? 0) : no),
  ABS: ([point]) => (point === undefined ? undefined : Math.abs(point)),
};

/** Compiles a CloudWatch metric math expression over the queries named in `ids`. */
export function compileFormula(expression: string, ids: string[]): Formula {
  const refuse = (): never => {
    throw new Unsupported(`the metric math in "${expression}"`);
  };

  function binary({ operator, left, right }: jsep.BinaryExpression): Formula {
    const apply = OPERATORS[operator] ?? refuse();
    const sides = [left, right].map((side) => ({ formula: compile(side), isSeries: side.type !== 'Literal' }));
    return (pointOf) => {
      const points = sides.map(({ formula }) => formula(pointOf));
      // A gap in one series counts as 0, but a constant alone makes no data point.
      const series = points.filter((_, index) => sides[index]?.isSeries);
      if (series.length > 0 && series.every((point) => point === undefined)) return undefined;
      const result = apply(points[0] ?? 0, points[1] ?? 0);
      return result === undefined ? undefined : Number(result);
    };
  }

  function call({ callee, arguments: args }: jsep.CallExpression): Formula {
    const name = String(callee.name);
    if (args[0]?.type !== 'ArrayExpression') {
      const apply = PER_POINT[name] ?? refuse();
      const formulas = args.map(compile);
      return (pointOf) => apply(formulas.map((formula) => formula(pointOf)));
    }
    const apply = ACROSS_SERIES[name] ?? refuse();
    const formulas = (args[0].elements as jsep.Expression[]).map(compile);
    return (pointOf) => {
      const values = formulas.flatMap((formula) => formula(pointOf) ?? []);
      return values.length > 0 ? apply(values) : undefined;
    };
  }

  function compile(node: jsep.Expression): Formula {
    if (node.type === 'Literal') return () => Number(node.value);
    if (node.type === 'Identifier' && ids.includes(String(node.name))) return (pointOf) => pointOf(String(node.name));
    if (node.type === 'BinaryExpression') return binary(node as jsep.BinaryExpression);
    if (node.type === 'CallExpression') return call(node as jsep.CallExpression);
    return refuse();
  }

  return compile(jsep(expression));
}
