import { CustomResource, Duration } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { BelfryFunction } from './belfry-function.js';
import { hashOf } from './bundle.js';
import type { Core } from './core.js';

/** Writes the spec's template versions to the table in any deploy that changes them. */
export class TemplatePublisher extends Construct {
  readonly published: CustomResource;

  constructor(scope: Construct, id: string, core: Core) {
    super(scope, id);
    const handler = new BelfryFunction(this, 'Handler', { core, entry: 'publish', timeoutSeconds: 120 });
    core.grantTable(handler);
    this.published = new CustomResource(this, 'Default', {
      resourceType: 'Custom::BelfryTemplates',
      serviceToken: handler.lambda.functionArn,
      serviceTimeout: Duration.minutes(5),
      properties: { TemplatesHash: hashOf([JSON.stringify(core.spec.templates)]), TableName: core.table.tableName },
    });
  }
}
