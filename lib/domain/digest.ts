import { type RecipientKey, shortHash } from './ids.js';
import type { Notification } from './notification.js';
import type { Instant } from './time.js';

/** Items that share a line: one template version about one article. */
export interface DigestGroup {
  key: string;
  /** The item whose data the line is rendered from. */
  first_id: string;
  count: number;
  actor_count: number;
  actor_names: string[];
  /** Short hashes of the actors counted so far. */
  actor_marks: string[];
}

/** A digest in the making. It stays small however many items it takes in. */
export interface DigestDraft {
  recipient: RecipientKey;
  user_id: string;
  /** The id that the digest's notification will have. */
  id: string;
  template: string;
  template_version: number;
  started_at: Instant;
  /** Notifications with a lower id have been looked at. */
  cursor: string;
  total: number;
  groups: DigestGroup[];
}

const MAX_LINES = 10;
const MAX_NAMES = 3;
/** Past this many people in one group, someone who acts twice is counted twice. */
const MAX_MARKS = 200;

export function foldIn(draft: DigestDraft, item: Notification): void {
  draft.total += 1;
  const { article_id } = JSON.parse(item.data) as { article_id?: unknown };
  const key = shortHash(item.template, item.template_version, article_id);
  let group = draft.groups.find((candidate) => candidate.key === key);
  if (!group) {
    if (draft.groups.length === MAX_LINES) return;
    group = { key, first_id: item.id, count: 0, actor_count: 0, actor_names: [], actor_marks: [] };
    draft.groups.push(group);
  }
  group.count += 1;
  const mark = shortHash(item.actor).slice(0, 8);
  if (item.actor === undefined || group.actor_marks.includes(mark)) return;
  group.actor_count += 1;
  if (group.actor_marks.length < MAX_MARKS) group.actor_marks.push(mark);
  if (group.actor_names.length < MAX_NAMES) group.actor_names.push(item.actor_name ?? item.actor);
}
