// All that the copilot can know or do. Nothing here writes.

import { z } from 'zod';
import type { RuleContext } from '../engine/model/check-rules';
import { type Draft, draftSchema } from '../engine/model/draft';
import type { Grants } from '../engine/model/grants';
import type { Mapping } from '../engine/model/mapping';
import { type Ontology, ontologySchema } from '../engine/model/ontology';
import type { Preview, PreviewRequest } from '../engine/model/preview';
import { type Rule, rulesSchema } from '../engine/model/rules';
import type { Impact, Status, Verdict } from '../engine/model/status';
import type { KeyFacts, TableColumn, TableProfile } from '../engine/model/table';
import type { Evidence } from '../engine/model/version';
import type { Experience } from '../engine/suggest/experience';

export const PAGES = [
  'home',
  'sources',
  'source',
  'ontology',
  'mappings',
  'editor',
  'rules',
  'preparers',
  'records',
  'loads',
  'explore',
  'vault',
  'outputs',
  'members',
  'audit',
  'erasure',
  'account',
  'settings',
] as const;
export type Page = (typeof PAGES)[number];

/** What the browser says about where the person is. */
export const pageStateSchema = z.object({
  page: z.enum(PAGES),
  /** The source, load or entity on screen. */
  subject: z.string().max(1_000).optional(),
  draft: draftSchema.optional(),
  ontologyDraft: ontologySchema.optional(),
  rulesDraft: rulesSchema.optional(),
});

export type PageState = z.infer<typeof pageStateSchema>;

export interface FileView {
  id: string;
  name: string;
  /** Equal for files with equal bytes. */
  fingerprint: string;
  columns: TableColumn[];
}

/** A file that could not be read is still an attachment, so that the copilot can say why. */
export type Attachment = FileView | { name: string; problem: string };

export interface SourceView {
  id: string;
  name: string;
  /** It is pulled from an API or a database. */
  isConnected?: boolean;
  /** Oldest first. */
  files: FileView[];
}

export interface MappingSummary {
  name: string;
  source: string;
  status: Status;
}

export interface SavedMapping {
  id: string;
  revision: number;
  mapping: Mapping;
  status: Status;
  /** What re-validating it now would find. */
  verdict: Verdict;
}

export interface SavedRules {
  rules: Rule[];
  revision: number;
  /** One for each rule. */
  verdicts: Verdict[];
  context: RuleContext;
}

export interface DeletionFacts {
  columns: number;
  nodes: number;
  relations: number;
  loads: number;
  rejects: number;
  source: string;
  /** Those that load it, in words. */
  schedules: string[];
  hasFilter: boolean;
  /** The rules and mappings that cannot do without it. */
  usedBy: string[];
}

export interface WorkspaceView {
  state: PageState;
  /** What is on the page, in sentences that hold counts and names but no cells. */
  screen: string[];
  grants: Grants;
  /** How many sample values of a column may reach a model. */
  sampleCount: number;
  ontology: Ontology;
  ontologyRevision: number;
  /** Oldest first. */
  attachments: Attachment[];

  mappings(): Promise<MappingSummary[]>;
  mapping(name: string): Promise<SavedMapping | undefined>;
  /** Whether a mapping other than the draft's own has its name. */
  isNameInUse(draft: Draft): Promise<boolean>;
  /** The entities that mappings other than the draft's own have as their subject, and create. */
  listedEntities(draft: Draft): Promise<string[]>;
  experience(draft: Draft): Promise<Experience>;
  /** The other mappings that are lookups, have intermediate properties or feed the vault. */
  sharedBeside(draft: Draft): Promise<Mapping[]>;
  rules(): Promise<SavedRules>;
  deletionFacts(mappingId: string): Promise<DeletionFacts>;
  impactOf(ontology: Ontology): Promise<Impact[]>;

  source(name: string): Promise<SourceView | undefined>;
  /** The source on screen, if the page shows one. */
  sourceOnScreen?: string;
  /** A source whose newest file has the same columns, or nearly. */
  sourceFitting(file: FileView): Promise<SourceView | undefined>;
  /** The files that the draft would read once saved, oldest first. */
  filesOf(draft: Draft): Promise<FileView[]>;
  profile(file: FileView): Promise<{ profile: TableProfile; facts: KeyFacts }>;
  dryRun(draft: Draft, ontology: Ontology): Promise<Evidence>;
  /** Of the newest file. It holds cells. */
  preview(draft: Draft, request: PreviewRequest): Promise<Preview>;
}

export const isReadable = (attachment: Attachment): attachment is FileView => 'columns' in attachment;

/** The columns of all files but the newest. */
export const earlierColumns = (files: readonly FileView[]): TableColumn[][] =>
  files.slice(0, -1).map(({ columns }) => columns);
