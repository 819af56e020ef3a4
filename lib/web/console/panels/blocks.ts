// What is kept against an address, whoever has it.

import { html, nothing, type TemplateResult } from 'lit-html';
import type { Suppression } from '../../../client/index.js';
import { type Explanation, explain } from '../../../domain/reasons.js';
import { api } from '../api.js';
import { actionButton } from '../ui/action.js';
import { time, words } from '../ui/format.js';
import { reasonField, selectField, textField } from '../ui/forms.js';
import { callout, remedyOf } from '../ui/parts.js';

export const blockName = ({ detail }: Suppression): string =>
  detail === 'stop_keyword' ? 'Replied STOP' : words(detail);

export function explainBlock(block: Suppression): Explanation {
  if (block.origin === 'provider')
    return explain({ suppression_reason: block.reason, suppression_detail: block.detail });
  return {
    why: `An operator blocked it by hand (${blockName(block)}).`,
    remedy: 'If that was a mistake, an operator can remove the block.',
  };
}

export function removeBlockButton({ address, removable }: Suppression): unknown {
  if (!removable || !address) return nothing;
  return actionButton({
    label: 'Remove block',
    confirm: {
      title: `Remove the block on ${address}?`,
      text: 'New messages can reach it again. What was suppressed stays unsent until it is resent.',
      fields: reasonField(),
    },
    run: ({ reason = '' }) =>
      api()
        .removeSuppression({ address, reason })
        .then(() => 'Block removed.'),
  });
}

const KINDS: [string, string][] = [
  ['email hard_bounce', 'Email: hard bounce'],
  ['email complaint', 'Email: complaint'],
  ['sms carrier_block', 'SMS: carrier block'],
  ['sms stop_keyword', 'SMS: asked to stop'],
];

export const addBlockButton = (given = ''): unknown =>
  actionButton({
    label: 'Block an address',
    confirm: {
      title: 'Block an address',
      text: 'Nothing will go to it, for any user or tenant. That includes password resets.',
      fields: html`${textField('Email address or phone number', 'address', given)}
        ${selectField('Kind', 'kind', KINDS, /^[^@]+$/.test(given) ? 'sms carrier_block' : undefined)}${reasonField()}`,
      danger: true,
    },
    async run({ address, kind = '', reason }) {
      const [channel, detail] = kind.split(' ');
      await api().request('POST', '/v1/suppressions', { channel, address, detail, reason });
      return 'Address blocked.';
    },
  });

export const blockCallout = (block: Suppression): TemplateResult =>
  callout(
    'bad',
    html`<div>
      <p><b>${block.address} is blocked</b> since ${time(block.at)}. ${explainBlock(block).why}</p>
      ${remedyOf(explainBlock(block))}
    </div>${removeBlockButton(block)}`,
  );
