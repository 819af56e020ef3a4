import middy from '@middy/core';
import type { Context, SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { HandBack } from '../../lib/domain/errors.js';
import { describeError, logger } from '../../lib/telemetry.js';

export type QueueHandler = (event: SQSEvent, context: Context) => Promise<SQSBatchResponse>;

/**
 * Works on a batch's records side by side. A throw sends only that record back to its queue. The records share what
 * `open` returns, so that their reads of the table merge.
 */
export function queueHandler<Shared>(
  open: () => Promise<Shared>,
  work: (shared: Shared, record: SQSRecord) => Promise<void>,
): QueueHandler {
  return middy<SQSEvent, SQSBatchResponse>({ timeoutEarlyInMillis: 0 }).handler(async (event) => {
    const batchItemFailures: SQSBatchResponse['batchItemFailures'] = [];
    const opened = open();
    await Promise.all(
      event.Records.map((record) =>
        opened
          .then((shared) => work(shared, record))
          .catch((error: unknown) => {
            batchItemFailures.push({ itemIdentifier: record.messageId });
            if (error instanceof HandBack) return;
            logger.error('A queued message failed', { message_id: record.messageId, ...describeError(error) });
          }),
      ),
    );
    return { batchItemFailures };
  });
}
