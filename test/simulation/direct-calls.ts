// Built into each function of a `--direct-calls` world. Signing, endpoint rules and schema-driven JSON take a third of
// a world's time and decide nothing, so calls to the table, the queues and the bus skip them. The retries are the SDK's.
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { EventBridgeClient } from '@aws-sdk/client-eventbridge';
import { SQSClient } from '@aws-sdk/client-sqs';
import { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { marshall, unmarshall } from '@aws-sdk/util-dynamodb';
import { retryMiddleware } from '@smithy/core/retry';

type Convert = (value: any) => unknown;

/** A row's `deflated` is the only binary value that Belfry stores. */
function convertBinaries({ Item, Items = [], Attributes, Responses = {}, TransactItems = [] }: any, convert: Convert) {
  const written = TransactItems.map(({ Put }: any) => Put?.Item);
  for (const item of [Item, Attributes].concat(Items, written, ...Object.values(Responses)))
    if (item?.deflated) item.deflated = { B: convert(item.deflated.B) };
}

async function post(service: string, operation: string, body: string) {
  const hostname = `${service}.${process.env.AWS_REGION}.amazonaws.com`;
  const options = { method: 'POST', hostname, headers: { 'x-amz-target': `${service}.${operation}` } };
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    request(options, resolve).on('error', reject).end(body),
  );
  // The local runtime's replies come whole.
  const output = JSON.parse(String(response.read() ?? '{}'));
  convertBinaries(output, (text) => Buffer.from(text, 'base64'));
  output.$metadata = { httpStatusCode: response.statusCode };
  if (response.statusCode === 200) return { response, output };
  throw Object.assign(new Error(), output, { name: output.__type.replace(/.*#/, '') });
}

async function send(service: string, config: any, operation: string, input: object) {
  const token = operation === 'TransactWriteItems' && { ClientRequestToken: randomUUID() };
  convertBinaries(input, (bytes) => bytes.toString('base64'));
  const body = JSON.stringify({ ...token, ...input });
  const withRetries = retryMiddleware(config)(() => post(service, operation, body), {});
  return (await withRetries({ input })).output as Record<string, any>;
}

const CLIENTS = { dynamodb: DynamoDBClient, sqs: SQSClient, events: EventBridgeClient };
for (const [service, { prototype }] of Object.entries(CLIENTS))
  prototype.send = function (this: any, { schema, input }: any) {
    return send(service, this.config, schema[2], input);
  };

DynamoDBDocumentClient.prototype.send = async function (this: any, { clientCommand, input }: any) {
  const plain = { ...input };
  for (const name of ['Key', 'ExclusiveStartKey', 'ExpressionAttributeValues'])
    plain[name] &&= marshall(plain[name], this.config.translateConfig.marshallOptions);
  const output = await send('dynamodb', this.config, clientCommand.schema[2], plain);
  for (const name of ['Attributes', 'LastEvaluatedKey']) output[name] &&= unmarshall(output[name]);
  output.Items &&= output.Items.map((item: any) => unmarshall(item));
  return output;
};
