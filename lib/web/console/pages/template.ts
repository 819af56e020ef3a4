import { html } from 'lit-html';
import type { GuaranteeTable } from '../../../spec/guarantees.js';
import { get, getAll } from '../api.js';
import type { Page } from '../navigation.js';
import type { Status, TemplateInfo } from '../types.js';
import { type Columns, card, facts, heading, table } from '../ui/parts.js';
import { pauseButton, pauseState } from './pauses.js';
import { changeRollout, endRollout, rolloutState } from './rollouts.js';
import { charts, figureColumns, periodOf, periodTabs, readStatistics, type Statistics } from './statistics.js';
import { previewCard } from './template-preview.js';

type VersionFigures = Statistics['versions'][number];

const COLUMNS: Columns<VersionFigures> = {
  Version: ({ version, live }) => `v${version}${live ? ' (live)' : ''}`,
  ...figureColumns<VersionFigures>((figures) => [figures]),
};

export const templatePage: Page = async (place) => {
  const days = periodOf(place);
  const [statistics, templates, spec, status] = await Promise.all([
    readStatistics(place.id, days),
    getAll<TemplateInfo>('/v1/templates'),
    get<GuaranteeTable>('/v1/spec'),
    get<Status>('/v1/status'),
  ]);
  const template = templates.find(({ name }) => name === statistics.template) as TemplateInfo;
  const { name, rollout } = template;
  const target = `template:${name}`;
  const promised = spec.templates.find((row) => row.template === name);
  const about = facts({
    State: pauseState(status, target),
    Rollout: rolloutState(rollout),
    Route: promised?.route,
    Promise: promised?.promise,
    Lifetime: promised?.lifetime,
  });
  const actions = [changeRollout(template), endRollout(name, rollout), pauseButton(status, target)];
  return {
    title: name,
    body: html`
      ${heading(name, promised?.category.replaceAll(';', ' ·'), actions)}
      <div class="card">${about}</div>
      ${await previewCard(template, place)}
      ${card('By version', table('By version', statistics.versions, COLUMNS), periodTabs(days))}
      ${charts([statistics], days)}`,
  };
};
