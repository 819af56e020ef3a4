// The answers that the console reads, where the API has no named view.
import type { Pause, Rollout } from '../../domain/controls.js';
import type { Channel, FieldType } from '../../spec/compiled.js';

export interface Status {
  channels: Channel[];
  staging: boolean;
  pauses: (Pause & { target: string; automatic: boolean })[];
  rollouts: (Rollout & { template: string })[];
  dead_letters: Record<string, number>;
}

export interface VersionInfo {
  version: number;
  hash: string;
  locales: string[];
  fields: { name: string; type: FieldType; optional: boolean; secret: boolean }[];
  sample: Record<string, unknown>;
}

export interface TemplateInfo {
  name: string;
  category: string;
  critical: boolean;
  channels: Channel[];
  sendable: boolean;
  needs_actor: boolean;
  live: number;
  rollout: Rollout | null;
  versions: VersionInfo[];
}

/** What any channel's message may hold. */
export interface Message {
  subject?: string;
  html?: string;
  text?: string;
  title?: string;
  body?: string;
}
