import { html, nothing } from 'lit-html';
import { DAY, dayOf, plus } from '../../../domain/time.js';
import { chart, type Series } from '../ui/chart.js';
import { number, percent, sum } from '../ui/format.js';
import { card, empty, note } from '../ui/parts.js';
import { type Figure, type Statistics, totalOf } from './statistics.js';

/** A card for each channel that sent something in the period, and one for engagement. */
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
      ({ email }) => email.sent,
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
