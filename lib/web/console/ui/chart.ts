import { html, svg, type TemplateResult } from 'lit-html';
import { number, sum } from './format.js';

export interface Series {
  name: string;
  /** A class in charts.css. */
  colour: string;
  /** One for each day. */
  values: number[];
}

const WIDTH = 420;
const HEIGHT = 150;
const PLOT = { left: 38, top: 8, width: WIDTH - 40, height: HEIGHT - 30 };

const compact = new Intl.NumberFormat('en-US', { notation: 'compact' });
const dayName = (day: string): string =>
  new Date(day).toLocaleDateString('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** A round number, whose half is whole. */
function ceilingOf(most: number): number {
  const step = 2 * 10 ** Math.max(Math.floor(Math.log10(most / 2)), 0);
  return Math.max(Math.ceil(most / step), 1) * step;
}

/** Counts by day, as stacked bars or as lines. */
export function chart(kind: 'bars' | 'lines', days: string[], series: Series[]): TemplateResult {
  const on = (day: number, some = series): number[] => some.map(({ values }) => values[day] ?? 0);
  const top = ceilingOf(Math.max(...days.map((_, day) => (kind === 'bars' ? sum(on(day)) : Math.max(...on(day))))));
  const slot = PLOT.width / days.length;
  const x = (day: number): number => PLOT.left + day * slot;
  const y = (value: number): number => PLOT.top + PLOT.height * (1 - value / top);

  const bars = ({ colour, values }: Series, layer: number): unknown =>
    values.map(
      (value, day) => svg`<rect class=${colour} x=${x(day + 0.15)} width=${slot * 0.7}
        y=${y(sum(on(day, series.slice(0, layer + 1))))} height=${y(0) - y(value)}></rect>`,
    );
  const line = ({ colour, values }: Series): unknown =>
    svg`<polyline class=${colour} points=${values.map((value, day) => `${x(day + 0.5)},${y(value)}`).join(' ')}></polyline>`;
  const gridLine = (value: number): unknown => svg`
    <line x1=${PLOT.left} x2=${WIDTH} y1=${y(value)} y2=${y(value)}></line>
    <text x=${PLOT.left - 6} y=${y(value) + 4} text-anchor="end">${compact.format(value)}</text>`;
  const tooltip = (day: string, index: number): unknown => {
    const lines = series.map(({ name, values }) => `${name}: ${number(values[index] ?? 0)}`);
    return svg`<rect class="day" x=${x(index)} y=${PLOT.top} width=${slot} height=${PLOT.height}>
      <title>${[dayName(day), ...lines].join('\n')}</title></rect>`;
  };

  return html`
    <svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img"
      aria-label="By day: ${series.map(({ name }) => name).join(', ')}. The totals follow.">
      ${[0, top / 2, top].map(gridLine)}
      ${series.map(kind === 'bars' ? bars : line)}
      ${days.map(tooltip)}
      <text x=${PLOT.left} y=${HEIGHT - 4}>${dayName(days[0] as string)}</text>
      <text x=${WIDTH} y=${HEIGHT - 4} text-anchor="end">${dayName(days.at(-1) as string)}</text>
    </svg>
    <ul class="legend">
      ${series.map(({ name, colour, values }) => html`<li><i class=${colour}></i>${name} <b>${number(sum(values))}</b></li>`)}
    </ul>`;
}
