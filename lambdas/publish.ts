import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { publishTemplates } from '../lib/pipeline/publish.js';
import { openTable, spec } from './shared/services.js';

/** A rollback or a delete removes nothing, because queued messages may still name any version. */
export async function handler(event: CloudFormationCustomResourceEvent): Promise<void> {
  const { RequestType, ResponseURL, StackId, RequestId, LogicalResourceId } = event;
  const outcome = await (RequestType === 'Delete' ? Promise.resolve() : publishTemplates(openTable(), spec)).then(
    () => ({ Status: 'SUCCESS' }),
    (error: Error) => ({ Status: 'FAILED', Reason: error.message }),
  );
  const answer = { ...outcome, PhysicalResourceId: 'templates', StackId, RequestId, LogicalResourceId };
  // Sent as bytes, because the URL is signed for a request with no content type.
  await fetch(ResponseURL, { method: 'PUT', body: Buffer.from(JSON.stringify(answer)) });
}
