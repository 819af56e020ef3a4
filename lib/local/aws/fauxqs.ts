// fauxqs keeps the messages. Its server is not used: its store and actions are called directly.

export interface Message {
  messageId: string;
  body: string;
  md5OfBody: string;
  messageAttributes: Record<string, { DataType: string; StringValue?: string }>;
  sentTimestamp: number;
  approximateReceiveCount: number;
  approximateFirstReceiveTimestamp?: number;
  delayUntil?: number;
  /** Ours: a duplicate delivery, which is not duplicated in its turn. */
  isCopy?: boolean;
}

export interface Delivery {
  message: Message;
  receiptHandle: string;
  visibilityDeadline: number;
}

export interface StoredQueue {
  messages: Message[];
  delayedMessages: Message[];
  inflightMessages: Map<string, Delivery>;
  enqueue(message: Message): void;
  dequeue(
    count: number,
    visibility: undefined,
    byArn: (arn: string) => StoredQueue | undefined,
  ): { ReceiptHandle: string }[];
  deleteMessage(receiptHandle: string): void;
  processTimers(): void;
}

export interface Store {
  createQueue(name: string, url: string, arn: string, attributes: Record<string, string>): StoredQueue;
  getQueueByArn(arn: string): StoredQueue | undefined;
}

type Action = (input: object, store: Store) => object | Promise<object>;

const OPERATIONS = [
  'SendMessage',
  'SendMessageBatch',
  'ReceiveMessage',
  'DeleteMessage',
  'DeleteMessageBatch',
  'ChangeMessageVisibility',
  'ChangeMessageVisibilityBatch',
  'GetQueueAttributes',
  'PurgeQueue',
];

const load = <Export>(path: string, name: string): Promise<Export> =>
  import(new URL(`sqs/${path}.js`, import.meta.resolve('fauxqs')).href).then((module) => module[name]);

async function loadAction(operation: string): Promise<[string, Action]> {
  const name = operation.replace(/^./, (first) => first.toLowerCase());
  return [operation, await load<Action>(`actions/${name}`, name)];
}

export const actions = new Map(await Promise.all(OPERATIONS.map(loadAction)));

export const SqsStore = await load<{ new (): Store; createMessage(body: string): Message }>('sqsStore', 'SqsStore');
