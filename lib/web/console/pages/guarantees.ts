import { html } from 'lit-html';
import type { GuaranteeRow } from '../../../spec/guarantees.js';
import { api } from '../api.js';
import type { Page } from '../navigation.js';
import { card, facts, heading, link, table } from '../ui/parts.js';

const cellOf =
  (key: keyof GuaranteeRow) =>
  (row: GuaranteeRow): unknown =>
    key === 'template' ? link('templates', row.template) : row[key].split('; ').map((line) => html`<p>${line}</p>`);

export const guaranteesPage: Page = async () => {
  const { columns, templates, settings } = await api().getGuarantees();
  const cells = Object.entries(columns).map(([key, name]) => [name, cellOf(key as keyof GuaranteeRow)]);
  return {
    title: 'Guarantees',
    body: html`
      ${heading('Guarantees', 'What the deployed spec promises. Only a deploy changes it.')}
      ${card('By template', html`<div class="wide">${table('Guarantees', templates, Object.fromEntries(cells))}</div>`)}
      ${card('For every template', facts(Object.fromEntries(settings.map(({ name, value }) => [name, value]))))}`,
  };
};
