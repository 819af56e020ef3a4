import { createHash } from 'node:crypto';

export const ACCOUNT = '123456789012';
export const DEFAULT_REGION = 'us-east-1';

export interface Place {
  stackName: string;
  account: string;
  region: string;
}

/** `Ref`, and what `Fn::GetAtt` can ask for. */
export type Attributes = { Ref: string } & Record<string, string>;

/** Makes up the names that CloudFormation would. They depend on the logical id alone, so they outlast a deploy. */
export function attributesOf(
  { account, region }: Place,
  type: string,
  logicalId: string,
  property: (name: string) => unknown,
): Attributes {
  const arn = (service: string, resource: string): string => `arn:aws:${service}:${region}:${account}:${resource}`;
  const named = (key: string): string => String(property(key) ?? logicalId);
  switch (type) {
    case 'AWS::DynamoDB::Table':
    case 'AWS::DynamoDB::GlobalTable': {
      const Arn = arn('dynamodb', `table/${named('TableName')}`);
      return { Ref: named('TableName'), Arn, StreamArn: `${Arn}/stream/local` };
    }
    case 'AWS::SQS::Queue': {
      const QueueName = named('QueueName');
      const QueueUrl = `https://sqs.${region}.amazonaws.com/${account}/${QueueName}`;
      return { Ref: QueueUrl, QueueUrl, QueueName, Arn: arn('sqs', QueueName) };
    }
    case 'AWS::SNS::Topic': {
      const Arn = arn('sns', named('TopicName'));
      return { Ref: Arn, Arn, TopicArn: Arn, TopicName: named('TopicName') };
    }
    case 'AWS::Lambda::Function':
      return { Ref: named('FunctionName'), Arn: arn('lambda', `function:${named('FunctionName')}`) };
    case 'AWS::StepFunctions::StateMachine': {
      const Arn = arn('states', `stateMachine:${named('StateMachineName')}`);
      return { Ref: Arn, Arn, Name: named('StateMachineName') };
    }
    case 'AWS::SecretsManager::Secret': {
      const Arn = arn('secretsmanager', `secret:${named('Name')}-LOCAL0`);
      return { Ref: Arn, Arn, Id: Arn };
    }
    case 'AWS::ApiGatewayV2::Api': {
      const ApiId = createHash('sha256').update(logicalId).digest('hex').slice(0, 10);
      const scheme = property('ProtocolType') === 'WEBSOCKET' ? 'wss' : 'https';
      return { Ref: ApiId, ApiId, ApiEndpoint: `${scheme}://${ApiId}.execute-api.${region}.amazonaws.com` };
    }
    case 'AWS::ApiGatewayV2::DomainName': {
      const Ref = named('DomainName');
      return { Ref, ApiEndpoint: `https://${Ref}`, RegionalDomainName: Ref, RegionalHostedZoneId: 'local' };
    }
    case 'AWS::ApiGatewayV2::Stage':
      return { Ref: named('StageName') };
    case 'AWS::IAM::Role':
      return { Ref: named('RoleName'), Arn: `arn:aws:iam::${account}:role/${named('RoleName')}` };
    case 'AWS::S3::Bucket':
      return { Ref: named('BucketName').toLowerCase(), Arn: `arn:aws:s3:::${named('BucketName').toLowerCase()}` };
    case 'AWS::Events::EventBus':
      return { Ref: named('Name'), Name: named('Name'), Arn: arn('events', `event-bus/${named('Name')}`) };
    case 'AWS::SES::ConfigurationSet':
      return { Ref: named('Name') };
    case 'AWS::SMSVOICE::ConfigurationSet': {
      const Ref = named('ConfigurationSetName');
      return { Ref, Arn: arn('sms-voice', `configuration-set/${Ref}`) };
    }
    default:
      return { Ref: logicalId, Arn: arn(String(type.split('::')[1]).toLowerCase(), logicalId) };
  }
}
