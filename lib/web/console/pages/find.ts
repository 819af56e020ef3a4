import { html, nothing, type TemplateResult } from 'lit-html';
import type { User } from '../../../client/index.js';
import { api, hasStatus, unless } from '../api.js';
import { href, type Page, type View } from '../navigation.js';
import { session } from '../session.js';
import { callout, card, heading, link, table } from '../ui/parts.js';

const NOTIFICATION_ID = /^[0-9A-Z]{26}_[0-9a-f]{24}$/i;
const LOOKS_LIKE_ADDRESS = /@|^(tel:)?[+＋(\d][\d\s().\-–]{6,}$/;

interface Matches {
  users: User[];
  /** Where to go when no user matches. */
  otherwise?: string;
  problem?: string;
}

const userTable = (users: User[], whenEmpty?: string): TemplateResult =>
  table(
    'Users',
    users,
    {
      Id: ({ id }) => link('users', id),
      Name: ({ name }) => name,
      Email: ({ email }) => email,
      Phone: ({ phone }) => phone,
    },
    whenEmpty,
  );

/** A number without its country code is tried as one of the browser's own country. */
async function matchNationalNumber(address: string): Promise<Matches> {
  const country = new Intl.Locale(navigator.language).maximize().region;
  const users = (await unless(api().listUsers({ address, country }).all(), 422)) ?? [];
  return {
    users,
    problem: 'No user has this id. If it is a phone number, add its country code, as in +1 415 555 0100.',
  };
}

async function matchAddress(address: string): Promise<Matches> {
  if (!LOOKS_LIKE_ADDRESS.test(address)) return { users: [] };
  if (!/[@+＋]/.test(address)) return matchNationalNumber(address);
  try {
    return { users: await api().listUsers({ address }).all(), otherwise: href('addresses', address) };
  } catch (error) {
    if (!hasStatus(error, 422)) throw error;
    return { users: [], problem: (error as Error).message };
  }
}

async function matchNotification(typed: string): Promise<Matches> {
  const id = `${typed.slice(0, 26).toUpperCase()}${typed.slice(26).toLowerCase()}`;
  const found = await unless(api().getNotification(id), 404);
  if (found) return { users: [], otherwise: href('notifications', id) };
  return { users: [], problem: 'No notification has this id, or it is past the retention period.' };
}

/** Any text can be a user's id, even one that reads as an address, so that is always tried too. */
async function search(typed: string): ReturnType<Page> {
  const [byId, { users, otherwise, problem }] = await Promise.all([
    unless(api().getUser(typed), 404, 422),
    NOTIFICATION_ID.test(typed) ? matchNotification(typed) : matchAddress(typed),
  ]);
  const all = byId ? [byId, ...users.filter(({ id }) => id !== byId.id)] : users;
  if (all.length > 1) {
    return {
      title: 'Find',
      body: html`${heading(`${all.length} users match`, typed)}${card('Users', userTable(all))}`,
    };
  }
  const target = all[0] ? href('users', all[0].id) : (otherwise ?? (await unsavedUser(typed)));
  if (target) return { redirect: target };
  const advice =
    problem ?? 'No user has this id. Ids must match exactly, in letter case too, and names are not searched.';
  return { title: 'Find', body: html`${heading('Nothing found', typed)}${callout('warn', advice)}` };
}

/** An id that was never saved can still have an inbox. */
async function unsavedUser(id: string): Promise<string | undefined> {
  const sent = await unless(api().listNotifications(id, { limit: 1 }).page(), 404, 422);
  return sent?.items.length ? href('users', id) : undefined;
}

const WAYS = {
  'An email address': 'Finds everyone who has it, and what blocks it.',
  'A phone number': 'Spaced however it was given. One from abroad needs its country code.',
  'A user id': 'The id that your app sends to.',
  'A notification id': 'Goes straight to its timeline.',
};

async function home(): Promise<View> {
  const users = session.clock && (await api().listUsers({ limit: 20 }).page());
  const none = 'None yet. Send a sample from the local runtime page.';
  return {
    title: 'Find',
    body: html`
      ${heading('They say they never got it?', 'Search above to see what was sent, what stopped it, and what would fix that.')}
      <div class="tiles">
        ${Object.entries(WAYS).map(([name, text]) => card(name, html`<p class="muted">${text}</p>`))}
      </div>
      ${users ? card('Some users in this runtime', userTable(users.items, none)) : nothing}`,
  };
}

export const findPage: Page = ({ query }) => {
  const typed = query.q?.trim().replace(/^mailto:|^.*<(.+@.+)>$/i, '$1');
  return typed ? search(typed) : home();
};
