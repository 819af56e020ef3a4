import { html } from 'lit-html';
import type { Responses } from '../../../client/index.js';
import { api } from '../api.js';
import type { Page } from '../navigation.js';
import { time, words } from '../ui/format.js';
import { type Columns, card, facts, heading, link, pager, table } from '../ui/parts.js';

type Row = Responses['listAudit']['items'][number];

const LINKED: Record<string, string> = { notification_id: 'notifications', template: 'templates' };

function details(row: Row): unknown {
  const entries = Object.entries(row.details).map(([name, value]) => {
    const section = LINKED[name];
    return [words(name), section ? link(section, `${value}`) : `${value}`];
  });
  return facts({ User: row.user_id && link('users', row.user_id), ...Object.fromEntries(entries) });
}

const COLUMNS: Columns<Row> = {
  When: ({ at }) => time(at),
  Key: ({ key_name, key_id }) => html`<span title=${key_id}>${key_name}</span>`,
  Change: ({ action }) => html`<b>${words(action)}</b>`,
  Details: details,
};

export const auditPage: Page = async ({ query }) => {
  const { items, next_cursor } = await api().listAudit().page(query.cursor);
  return {
    title: 'Audit log',
    body: html`
      ${heading('Audit log', 'Every change made with a manage key, here or through the API. Addresses are kept only as hashes.')}
      ${card('Changes', html`${table('Changes', items, COLUMNS, 'Nothing has been changed.')}${pager(next_cursor)}`)}`,
  };
};
