import { Stack, Token } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { instanceName } from './core.js';
import { SesConfiguration } from './ses-configuration.js';

/**
 * What SES needs in a second region before it can take email's retries. Put it in a stack in that region, in the same
 * account, and pass it to one `Belfry` as `email.standby`.
 */
export class BelfryStandby extends Construct {
  readonly region: string;
  readonly ses: SesConfiguration;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    this.region = Stack.of(this).region;
    if (Token.isUnresolved(this.region)) {
      throw new Error(`${this.node.path} needs to know its region: give its stack env: { region: 'us-west-2' }.`);
    }
    this.ses = new SesConfiguration(this, 'Ses', instanceName(this));
  }
}
