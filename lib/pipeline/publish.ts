import type { CompiledSpec } from '../spec/compiled.js';
import type { Table } from '../store/table.js';
import { publishedPolicyAt, publishedVersionAt } from '../store/templates.js';

/** Throws, and so fails the deploy, if a version that is already in the table has been edited. */
export async function publishTemplates(table: Table, spec: CompiledSpec): Promise<void> {
  for (const { versions, live, ...policy } of Object.values(spec.templates)) {
    for (const version of versions) {
      await table.transact(async (unit) => {
        const slot = publishedVersionAt(policy.name, version.version);
        const published = await unit.get(slot);
        if (!published) unit.put(slot, { hash: version.hash, content: JSON.stringify(version) });
        else if (published.hash !== version.hash) {
          throw new Error(
            `Version ${version.version} of ${policy.name} is published and cannot change. Restore it and add a version.`,
          );
        }
      });
    }
    await table.transact(async (unit) => {
      await unit.get(publishedPolicyAt(policy.name));
      unit.put(publishedPolicyAt(policy.name), { policy });
    });
  }
}
