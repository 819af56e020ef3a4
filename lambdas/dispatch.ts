import type { DynamoDBBatchResponse, DynamoDBStreamEvent } from 'aws-lambda';
import { dispatch } from '../lib/pipeline/dispatch.js';
import { changeIn } from '../lib/store/stream.js';
import { openServices } from './shared/services.js';

/** A throw makes Lambda halve the batch until the record that causes it stands alone. */
export async function handler({ Records }: DynamoDBStreamEvent): Promise<DynamoDBBatchResponse> {
  const failed = await dispatch(await openServices(), Records.map(changeIn));
  const itemIdentifier = failed === undefined ? undefined : Records[failed]?.dynamodb?.SequenceNumber;
  return { batchItemFailures: itemIdentifier ? [{ itemIdentifier }] : [] };
}
