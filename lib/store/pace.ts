import { UpdateCommand, type UpdateCommandInput } from '@aws-sdk/lib-dynamodb';
import type { ProviderChannel } from '../spec/compiled.js';
import { FORMAT_VERSION } from './rows.js';
import type { Table } from './table.js';

type Change = Pick<UpdateCommandInput, 'UpdateExpression' | 'ConditionExpression' | 'ExpressionAttributeValues'>;

/** Takes the next place in a line whose places are `gap` milliseconds apart, and returns its time. */
export async function takePlace(table: Table, channel: ProviderChannel, gap: number): Promise<number> {
  const now = Date.now();
  const join: Change = {
    UpdateExpression: 'SET free_at = free_at + :gap',
    ConditionExpression: 'free_at >= :now',
    ExpressionAttributeValues: { ':gap': gap, ':now': now },
  };
  const begin: Change = {
    UpdateExpression: 'SET free_at = :next, kind = :kind, v = :v',
    ConditionExpression: 'attribute_not_exists(free_at) OR free_at < :now',
    ExpressionAttributeValues: { ':next': now + gap, ':now': now, ':kind': 'pace', ':v': FORMAT_VERSION },
  };
  const tryTo = async (change: Change): Promise<number | undefined> => {
    try {
      const Key = { pk: `PACE#${channel}`, sk: 'PACE' };
      const input = { TableName: table.name, Key, ReturnValues: 'UPDATED_NEW' as const, ...change };
      return (await table.client.send(new UpdateCommand(input))).Attributes?.free_at - gap;
    } catch (error) {
      if ((error as Error).name === 'ConditionalCheckFailedException') return undefined;
      throw error;
    }
  };
  // If another worker begins the line first, there is then one to join.
  return (await tryTo(join)) ?? (await tryTo(begin)) ?? (await tryTo(join)) ?? now;
}
