// Charts and tables of outcomes, for one template or for all.

import { html, nothing, type TemplateResult } from 'lit-html';
import type { Figures } from '../../../api/statistics-view.js';
import type { Responses } from '../../../client/index.js';
import { DAY, dayOf, plus } from '../../../domain/time.js';
import { api } from '../api.js';
import type { Place } from '../navigation.js';
import type { Guarantees } from '../types.js';
import { chart, type Series, sum } from '../ui/chart.js';
import { number, percent } from '../ui/format.js';
import { type Columns, card, empty, note, tabs } from '../ui/parts.js';

export type Statistics = Responses['getTemplateStats'];

const PERIODS = ['7', '30', '90'];

export const periodOf = ({ query }: Place): string => PERIODS.find((days) => days === query.days) ?? '30';

export const periodTabs = (days: string): TemplateResult =>
  tabs(
    'Period',
    'days',
    days,
    PERIODS.map((each) => [each, `${each} days`]),
  );

export const readStatistics = (template: string, days: string): Promise<Statistics> =>
  api().getTemplateStats(template, { days: Number(days) });

type Figure = (figures: Figures) => number;

const accepted: Figure = ({ email, sms, push }) => email.sent + sms.sent + push.accepted;
const failed: Figure = ({ email, sms, push }) => email.failed + sms.failed + sms.unknown + push.failed;
const emails: Figure = ({ email }) => email.sent;

export const totalOf = (rows: Figures[], figure: Figure): number => sum(rows.map(figure));

export const volumeOf = (rows: Figures[]): number => totalOf(rows, accepted) + totalOf(rows, failed);

export const isTrackedIn = (spec: Guarantees, template: string): boolean =>
  !spec.templates.some((row) => row.template === template && row.category?.split('; ').includes('security'));

/** Columns for rows that each stand for some figures. */
export function figureColumns<Row>(figuresOf: (row: Row) => Figures[], isTracked: (row: Row) => boolean): Columns<Row> {
  const total = (row: Row, figure: Figure): number => totalOf(figuresOf(row), figure);
  const share = (part: Figure, whole: Figure) => (row: Row) => percent(total(row, part), total(row, whole));
  const tracked = (figure: Figure) => (row: Row) => (isTracked(row) ? number(total(row, figure)) : 'Never tracked');
  return {
    Accepted: (row) => number(total(row, accepted)),
    Success: share(accepted, (figures) => accepted(figures) + failed(figures)),
    Bounced: share(
      ({ email, sms }) => email.bounced + sms.bounced,
      ({ email, sms }) => email.sent + sms.sent,
    ),
    Complaints: (row) => number(total(row, ({ email }) => email.complained)),
    'Opened (at least)': tracked(({ email }) => email.opened),
    'Clicked (at least)': tracked(({ email }) => email.clicked),
    Confirmed: (row) => number(total(row, ({ confirmed }) => confirmed)),
  };
}

export function charts(all: Statistics[], period: string): unknown {
  const [first] = all;
  if (!first) return nothing;
  const { labels, from } = first;
  const rows = all.flatMap(({ daily }) => daily);
  const days = Array.from({ length: Number(period) }, (_, index) => dayOf(plus(from, index * DAY)));
  const series = (name: string, colour: string, figure: Figure): Series => ({
    name,
    colour,
    values: days.map((day) =>
      totalOf(
        rows.filter((row) => row.day === day),
        figure,
      ),
    ),
  });
  const success = (title: string, label: string, good: Figure, bad: Figure, bounced?: Figure): unknown => {
    const [went, lost] = [totalOf(rows, good), totalOf(rows, bad)];
    if (went + lost === 0) return nothing;
    const layers = [
      // A bounce may come on a later day than its message.
      series('Accepted', 'went', (figures) => Math.max(good(figures) - (bounced?.(figures) ?? 0), 0)),
      ...(bounced ? [series('Bounced later', 'bounced', bounced)] : []),
      series('Failed', 'failed', bad),
    ];
    const rate = html`<span class="rate"><b>${percent(went, went + lost)}</b> success</span>`;
    return card(title, html`${chart('bars', days, layers)}${note(label)}`, rate);
  };
  const delivered = (channel: 'email' | 'sms'): string =>
    `${number(totalOf(rows, (figures) => figures[channel].delivered))} delivered. ${labels[`${channel}_delivered`]}`;
  if (rows.length === 0) return card('Outcomes', empty('Nothing reached a provider in this period.'));
  const engagement = [
    series('Opened', 'opened', ({ email }) => email.opened),
    series('Clicked', 'clicked', ({ email }) => email.clicked),
    series('Confirmed', 'confirmed', ({ confirmed }) => confirmed),
  ];
  const isEngaged = engagement.some(({ values }) => sum(values) > 0);
  return html`<div class="charts">
    ${success(
      'Email',
      delivered('email'),
      emails,
      ({ email }) => email.failed,
      ({ email }) => email.bounced,
    )}
    ${success(
      'SMS',
      `${delivered('sms')} Unknowns count as failed.`,
      ({ sms }) => sms.sent,
      ({ sms }) => sms.failed + sms.unknown,
      ({ sms }) => sms.bounced,
    )}
    ${success(
      'Push',
      labels.push_accepted ?? '',
      ({ push }) => push.accepted,
      ({ push }) => push.failed,
    )}
    ${card('Engagement', html`${isEngaged ? chart('lines', days, engagement) : empty('None in this period.')}${note(`Opens and clicks: ${labels.opened}`)}${note(`Confirmed: ${labels.confirmed}`)}`)}
  </div>`;
}
