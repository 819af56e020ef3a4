// What is known of an email address or a number, whoever has it.
import type { Instant } from './time.js';

export type AddressChannel = 'email' | 'sms';

export const BLOCK_DETAILS = ['hard_bounce', 'complaint', 'carrier_block', 'stop_keyword'] as const;
export type BlockDetail = (typeof BLOCK_DETAILS)[number];

export const BLOCK_CHANNELS: Record<BlockDetail, AddressChannel> = {
  hard_bounce: 'email',
  complaint: 'email',
  carrier_block: 'sms',
  stop_keyword: 'sms',
};

export interface Block {
  detail: BlockDetail;
  at: Instant;
  /** An operator may take back what an operator entered. */
  origin: 'provider' | 'manual';
}

/** The last message to use up something that an address gets only so often. */
export interface Turn {
  id: string;
  at: Instant;
}

export interface AddressRecord {
  channel: AddressChannel;
  /** Kept only while it is blocked, for export, and removed when its user is erased. */
  address?: string;
  /** Its user was erased, so a bounce that is still on its way must not bring the address back. */
  erased?: boolean;
  bounce?: Block;
  stop?: Block;
  /** When a bounce was last lifted, and the time of the newest bounce that was known then. */
  lifted?: { at: Instant; bounce_at?: Instant };
  started_at?: Instant;
  /** Categories that were switched off by someone who is not, or is no longer, a saved user. */
  opt_outs?: string[];
  security_sms?: Turn;
  verification?: Turn;
  help_at?: Instant;
}

export const blocksOf = (record: AddressRecord | undefined): Block[] =>
  [record?.bounce, record?.stop].filter((block) => block !== undefined);

/** Holds more than turns, which are worthless after a day. */
export const isLasting = (record: AddressRecord): boolean =>
  Boolean(record.bounce || record.stop || record.lifted || record.started_at || record.opt_outs?.length);

function isUndone(record: AddressRecord, block: Block): boolean {
  if (block.detail === 'stop_keyword') return record.started_at !== undefined && block.at < record.started_at;
  const { lifted } = record;
  if (!lifted) return false;
  const isReplay = block.origin === 'provider' && lifted.bounce_at !== undefined && block.at <= lifted.bounce_at;
  return block.at < lifted.at || isReplay;
}

/** Returns whether this was news, and not a repeat or older than what lifted it. */
export function addBlock(record: AddressRecord, block: Block): boolean {
  if (isUndone(record, block)) return false;
  const slot = block.detail === 'stop_keyword' ? 'stop' : 'bounce';
  const present = record[slot];
  const isNewer = !present || (block.origin === 'provider' && (present.origin === 'manual' || block.at > present.at));
  if (isNewer) record[slot] = block;
  return isNewer;
}

export function liftBounce(record: AddressRecord, now: Instant): void {
  record.lifted = { at: now, bounce_at: record.bounce?.at ?? record.lifted?.bounce_at };
  delete record.bounce;
}

/** Obeys a START. Its time is kept, so that an older STOP which arrives late changes nothing. */
export function liftStop(record: AddressRecord, at: Instant): void {
  if (record.stop && record.stop.at <= at) delete record.stop;
  if (!record.started_at || record.started_at < at) record.started_at = at;
}

export const isRemovable = (block: Block): boolean => block.origin === 'manual' || block.detail === 'carrier_block';
