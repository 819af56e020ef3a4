import { html } from 'lit-html';
import { api } from '../api.js';
import type { Page } from '../navigation.js';
import { now, session } from '../session.js';
import { time } from '../ui/format.js';
import { badge, heading } from '../ui/parts.js';
import { clockButtons, faultButton, sampleButton } from './controls.js';
import { outboxCard } from './outbox.js';

export const localPage: Page = async (place) => {
  const templates = await api().listTemplates().all();
  return {
    title: 'Local runtime',
    live: true,
    body: html`
      ${heading('Local runtime', 'The providers here are fakes, so nothing leaves this machine.', [sampleButton(templates), faultButton()])}
      <div class="card clock">
        <p><b>${time(now())}</b> ${session.clock?.frozen ? badge('wait', 'Stands still until moved') : badge('good', 'Running')}</p>
        <div class="actions">${clockButtons()}</div>
      </div>
      ${await outboxCard(place, templates)}`,
  };
};
