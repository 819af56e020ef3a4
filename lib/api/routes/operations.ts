// The status, and pauses.
import * as z from 'zod';
import type { Controls, PauseTarget } from '../../domain/controls.js';
import { forbidden } from '../../domain/errors.js';
import { nameAmong } from '../../domain/names.js';
import { countDeadLetters } from '../../pipeline/dead-letters.js';
import { pause, resume } from '../../pipeline/pauses.js';
import { CHANNELS } from '../../spec/compiled.js';
import type { ApiKey } from '../../store/api-keys.js';
import { changeControls, readControls } from '../../store/controls.js';
import { checkTemplate } from '../auth.js';
import { optional, text } from '../fields.js';
import { MANAGE, READ, type Route, route } from '../route.js';

/** A channel's name, `marketing`, or a template's name. `template:` before it settles a clash. */
function targetOf(templates: string[], key: ApiKey, given: string): PauseTarget {
  const typed = given.trim().toLowerCase();
  const explicit = templates.map((name) => `template:${name}`);
  const names = typed.startsWith('template:') ? explicit : [...CHANNELS, 'marketing', ...templates];
  const name = nameAmong(typed.replace(/^channel:/, ''), names, 'channel or template', 'target');
  const channel = CHANNELS.find((candidate) => candidate === name);
  if (!channel && name !== 'marketing') {
    const template = name.replace('template:', '');
    checkTemplate(key, template);
    return `template:${template}`;
  }
  if (key.templates) throw forbidden('A key that is limited to some templates can pause only those.');
  return channel ? `channel:${channel}` : 'marketing';
}

/** Some may have left the spec since, with messages still waiting. */
const pausedTemplates = ({ pauses = {} }: Controls): string[] =>
  Object.keys(pauses).flatMap((target) => /^template:(.+)/.exec(target)?.[1] ?? []);

const viewPauses = ({ pauses = {} }: Controls): object[] =>
  Object.entries(pauses).map(([target, why]) => ({
    target: target === 'outage' ? 'channel:email' : target,
    automatic: false,
    ...why,
  }));

export const OPERATION_ROUTES: Route[] = [
  route({
    id: 'getStatus',
    method: 'GET',
    path: '/v1/status',
    summary: 'What is paused, what is rolling out, and how many dead letters there are',
    access: READ,
    async handle({ services: { table, settings } }) {
      const counts = Object.entries(settings.deadLetterQueues ?? {}).map(async ([name, url]) => [
        name,
        await countDeadLetters(url),
      ]);
      const [controls, deadLetters] = await Promise.all([readControls(table), Promise.all(counts)]);
      return {
        channels: ['in_app', ...settings.channels],
        staging: settings.allowList !== undefined,
        pauses: viewPauses(controls),
        rollouts: Object.entries(controls.rollouts ?? {}).map(([template, rollout]) => ({ template, ...rollout })),
        dead_letters: Object.fromEntries(deadLetters),
      };
    },
  }),
  route({
    id: 'pause',
    method: 'PUT',
    path: '/v1/pauses/{target}',
    summary: 'Pause a channel, a template or marketing; its messages wait or expire',
    access: MANAGE,
    body: z.strictObject({ reason: optional(text(500)) }),
    audit: ({ params, body }) => ({ ...params, ...body }),
    async handle({ services, key, params, body }) {
      const target = targetOf(Object.keys(services.spec.templates), key, params.target);
      await services.table.transact((unit) => pause(unit, target, { by: key.name, reason: body.reason }));
      return { pauses: viewPauses(await readControls(services.table)) };
    },
  }),
  route({
    id: 'resume',
    method: 'DELETE',
    path: '/v1/pauses/{target}',
    summary: 'Resume, urgent messages first',
    access: MANAGE,
    audit: ({ params }) => params,
    async handle({ services, key, params }) {
      const paused = pausedTemplates(await readControls(services.table));
      const target = targetOf([...Object.keys(services.spec.templates), ...paused], key, params.target);
      const sms_per_second = services.settings.sms?.perSecond;
      await services.table.transact(async (unit) => {
        await changeControls(unit, (controls) => Object.assign(controls, { sms_per_second }));
        await (target === 'channel:email' ? resume(unit, target, 'outage') : resume(unit, target));
      });
      return { pauses: viewPauses(await readControls(services.table)) };
    },
  }),
];
