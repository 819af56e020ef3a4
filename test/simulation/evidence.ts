// All that the checker is shown. Times in the driver's log are epoch milliseconds.

/** Where the browsers that a user token added are, and that token's tenant. */
export const BROWSERS = 'https://web.push.apple.com/added-with-a-token/';
export const BROWSERS_TENANT = 'acme';

export interface Person {
  id: string;
  email: string;
  verified: boolean;
  phone?: string;
  /** Another spelling of `phone`. */
  twin?: string;
  isPremium?: boolean;
  tokens: string[];
  /** By channel, as `<user>/<name>`. */
  endpoints: Record<string, string[]>;
  utcOffsetHours: number;
  /** They set their quiet hours themselves, to the same times as the spec's. */
  hasOwnHours?: boolean;
  /** Where else someone with no zone may be. */
  otherOffsets?: number[];
}

/** A request that was answered 202. */
export interface Order {
  /** Requests with the same event must all be answered with one notification. */
  event: string;
  user: string;
  tenant?: string;
  /** Equal on orders whose template, actor and data the burst limit counts as alike. */
  likeness: string;
  answer: NotificationRecord;
  /** When it was answered, if it may have been a second try. */
  at?: number;
}

/** Something that the driver put in the way of sending, such as `hold:ada`, and perhaps took away again. */
export interface Barrier {
  asked: number;
  confirmed?: number;
  liftAsked?: number;
  lifted?: number;
}

export interface SocketLog {
  user: string;
  tenant?: string;
  /** When its token ran out, or a sign-out was answered. */
  voidAfter: number;
  /** An item that it must hear of. */
  owed?: string;
  frames: { at: number; unread: number; sequence: number; item?: InboxItem; ids?: string[] }[];
}

export interface DeployLog {
  from: string;
  /** When it ended. */
  at?: number;
  /** The latest notifications, as the API showed them just before. */
  before: NotificationRecord[];
}

export interface DriverLog {
  people: Map<string, Person>;
  orders: Order[];
  broadcasts: { id: string; tenant?: string; subscribers: string[] }[];
  /** Notifications that another tenant's token was allowed to touch. */
  trespasses: string[];
  schedules: ScheduleLog[];
  barriers: Map<string, Barrier[]>;
  receipts: { id: string; channel: string; status: 'delivered' | 'bounced' }[];
  /** The address that a visitor had when a message with a secret was accepted, by its id. */
  acceptedFor: Map<string, string>;
  /** When each erasure was answered, by the visitor's id. */
  erased: Map<string, number>;
  keyStories: KeyStory[];
  resendStories: ResendStory[];
  /** Each button that was pressed, and the choice that came back. */
  choices: { id: string; asked: string; answered: string }[];
  complaints: { id: string; at: number }[];
  /** What came of each callback that Twilio did not sign. */
  missigned: { status: number; isObeyed: boolean }[];
  sockets: SocketLog[];
  deploys: DeployLog[];
  /** The last release did not count exactly, so counts are compared from the next midnight, less what tenants had by then. */
  upgrade?: { at: number; countsFrom: number; tenantMail: Record<string, number> };
}

export interface ChannelRecord {
  status: string;
  suppression_reason?: string;
  suppression_detail?: string;
  retry_at?: string;
  digest_id?: string;
  batch_id?: string;
  waiting_for?: string;
  waiting_until?: string;
  complained_at?: string;
}

export interface NotificationRecord {
  id: string;
  template: string;
  template_version: number;
  category: string;
  to: string;
  created_at: string;
  expires_at: string;
  send_at?: string;
  actor?: string;
  tenant?: string;
  event_id?: string;
  resend_of?: string;
  broadcast_id?: string;
  batch_id?: string;
  batch?: { count: number; actor_count: number };
  action?: { name: string };
  acknowledged_at?: string;
  channels: Record<string, ChannelRecord>;
  attempts: (ChannelRecord & {
    channel: string;
    at: string;
    template_version: number;
    provider_response?: string;
    provider_message_id?: string;
    address?: string;
  })[];
  confirmed?: boolean;
}

export interface ProviderCall {
  channel: string;
  provider?: string;
  to: string;
  at: string;
  notification_id?: string;
  outcome: 'accepted' | 'rejected';
  error?: string;
  subject?: string;
  text?: string;
}

export interface InboxItem {
  id: string;
  title: string;
  tenant?: string;
  is_read: boolean;
  action?: NotificationRecord['action'];
  batch?: NotificationRecord['batch'];
}

export interface InboxRecord {
  listed: InboxItem[];
  archived: InboxItem[];
  unread: InboxItem[];
  count: number;
}

export interface EventRecord {
  id: string;
  type: string;
  data: { notification_id?: string; channel: string; action?: string };
}

export interface DailyFigures {
  day: string;
  version: number;
  channels: Record<string, Record<string, number>>;
  email: { complained: number };
  confirmed: number;
}

export interface Evidence {
  log: DriverLog;
  outbox: ProviderCall[];
  /** The calls to visitors, whose records are not gathered. */
  visitorCalls: ProviderCall[];
  /** Every row that is left, as text. */
  table: string;
  records: NotificationRecord[];
  searches: Search[];
  inboxes: Map<string, InboxRecord>;
  /** What each tenant's token shows of them. */
  tenantInboxes: ({ user: string; tenant: string } & InboxRecord)[];
  /** What reached the event bus. */
  events: EventRecord[];
  /** The records of all others, such as visitors who were not erased. */
  otherRecords: NotificationRecord[];
  /** By template, a row for each day and version. */
  statistics: Record<string, DailyFigures[]>;
  /** The sum of each metric that the alarms watch. */
  metrics: Record<string, number>;
  /** The emails that each tenant is said to have sent. */
  tenantMail: Record<string, number>;
  /** Messages still in a queue, by the queue's name. */
  leftovers: Record<string, number>;
}

export interface ResendStory {
  user: string;
  email: string;
  /** The page showed that the mail had gone, so one more was wanted. */
  sawItGo: boolean;
  /** The notification and its resends, as they ended. */
  records: NotificationRecord[];
}

/** What one recipient got from one schedule. Times are epoch milliseconds. */
export interface ScheduleLog {
  id: string;
  email: string;
  utcOffsetHours: number;
  saved: { asked: number; confirmed: number };
  deleted: { asked: number; confirmed: number };
  records: (NotificationRecord & { send_at_local: string })[];
}

export interface Search {
  filters: { tenant?: string; template?: string; channel?: string; status?: string; reason?: string };
  found: Pick<NotificationRecord, 'id' | 'to'>[];
  /** The last id found, if the search was not followed to its end. Otherwise empty. */
  stoppedAt: string;
}

/** Some visitors who share one `cancel_key`, and get nothing without it. */
export interface KeyStory {
  users: string[];
  cancel?: { answeredAt: number; status: string; tooLate: string[] };
  /** Accepted with the key after the cancel had answered. */
  sentAfterwards: string[];
  /** Gathered at the end. */
  records: NotificationRecord[];
  steps: { to: string; template: string; status: string; at: string; notification_id?: string }[];
  gatheredAt?: number;
}
