// Each page marks its items and adds them to the draft in one transaction, so an item is in exactly one digest.
import { type DigestDraft, type DigestGroup, foldIn } from '../domain/digest.js';
import { idFloor, type RecipientKey } from '../domain/ids.js';
import { isUnread } from '../domain/inbox.js';
import { endChannel, type Notification } from '../domain/notification.js';
import { plus } from '../domain/time.js';
import type { DigestData } from '../render/content.js';
import { renderDigestLine } from '../render/index.js';
import { digestDraftAt, itemAt } from '../store/inbox.js';
import { notificationAt, notificationsOf } from '../store/notifications.js';
import { queryRows } from '../store/query.js';
import { valueIn } from '../store/rows.js';
import type { Unit } from '../store/unit.js';
import { userAt } from '../store/users.js';
import { advance } from './advance.js';
import { CaseFile } from './case-file.js';
import { policyOf, versionOf } from './catalog.js';
import { obey } from './clearance.js';
import { compose } from './compose.js';
import { eachOf } from './concurrency.js';
import { openInbox } from './inbox.js';
import { renderInput } from './render-input.js';
import type { Services } from './services.js';

/** A page is at most 1 MB, and a transaction takes 100 writes. */
const PAGE = 80;

async function takeIn(services: Services, unit: Unit, draft: DigestDraft, item: Notification): Promise<Notification[]> {
  const [file, inbox, listed] = await Promise.all([
    CaseFile.of(services, unit, item),
    openInbox(unit, draft.recipient),
    unit.get(itemAt(item.id)),
  ]);
  const seen = item.channels.in_app?.status === 'delivered' && !(listed && isUnread(listed, inbox));
  const verdict = await file.decide('email', { seen });
  // If quiet hours have just begun, it is the digest that waits.
  if (verdict.kind === 'suppress') {
    await obey(file, 'email', verdict);
    return [];
  }
  endChannel(item, 'email', 'digested');
  Object.assign(item.channels.email ?? {}, { digest_id: draft.id });
  return [item];
}

async function finish(services: Services, unit: Unit, draft: DigestDraft): Promise<void> {
  unit.delete(digestDraftAt(draft.recipient));
  if (draft.total === 0) return;
  const user = (await unit.get(userAt(draft.recipient))) ?? {};
  const lineOf = async (group: DigestGroup): Promise<{ text: string; count: number }[]> => {
    const first = await unit.get(notificationAt(group.first_id));
    if (!first) return [];
    const input = renderInput(services, user, first, JSON.parse(first.data));
    const people = { actors: group.actor_names, actorCount: group.actor_count, count: group.count };
    return [{ text: renderDigestLine(await versionOf(services, first), input, people), count: group.count }];
  };
  const lines = (await eachOf(draft.groups, lineOf)).flat();
  const shown = lines.reduce((sum, { count }) => sum + count, 0);
  const data = {
    lines: lines.map(({ text }) => text),
    total: draft.total,
    more: draft.total - shown,
  } satisfies DigestData;
  const digest = compose(services, unit.now, {
    id: draft.id,
    to: draft.user_id,
    recipient: draft.recipient,
    likeness: draft.id.slice(0, 26),
    policy: await policyOf(services, draft.template),
    version: await versionOf(services, draft),
    data,
  });
  await advance(await CaseFile.of(services, unit, digest));
}

/** Returns whether there is more to do. */
export function digestPage(services: Services, recipient: RecipientKey): Promise<boolean> {
  return services.table.transact(async (unit) => {
    const draft = await unit.get(digestDraftAt(recipient));
    if (!draft) return false;
    const before = idFloor(plus(draft.started_at, 0.001));
    const range = { ...notificationsOf(recipient), from: draft.cursor, before, oldestFirst: true };
    const page = await queryRows(unit.table, range, { limit: PAGE });
    const waiting = page.items.filter((row) => valueIn<Notification>(row).jobs.email?.stage === 'digest');
    const taken = await Promise.all(waiting.map((row) => takeIn(services, unit, draft, unit.adopt(row))));
    for (const item of taken.flat()) foldIn(draft, item);
    if (!page.next) {
      await finish(services, unit, draft);
      return false;
    }
    // Just above the page's last id.
    draft.cursor = `${String(page.next.sk).slice(range.prefix?.length)}!`;
    unit.put(digestDraftAt(recipient), draft);
    return true;
  });
}
