import type { Page } from './view';

export interface PagePack {
  /** What the page is for, as a model is told. */
  about: string;
  /** Whether a stored file is at hand here, so that the file tools fit without an attachment. */
  hasFile: boolean;
  starters: string[];
}

const pack = (about: string, starters: string[], hasFile = false): PagePack => ({ about, starters, hasFile });

export const PAGE_PACKS: Record<Page, PagePack> = {
  home: pack('the home page', ['Map this file', 'Which mappings need attention?', 'What can you do?']),
  sources: pack('the list of sources, where files are uploaded', ['Map this file', 'Explain this page']),
  source: pack(
    'one source, with its batches and a preview',
    ['Map this file', 'Describe this file', 'Fix the mappings', 'Derive a vault'],
    true,
  ),
  ontology: pack('the ontology editor', ['Propose an ontology for this file', 'Explain the ontology']),
  mappings: pack('the list of mappings', ['Which mappings need attention?', 'Fix the mappings', 'Map this file']),
  editor: pack(
    'the mapping editor',
    ['Map this file', 'Add the columns', 'Recommend a file type', 'Explain this mapping', 'Check this mapping'],
    true,
  ),
  rules: pack('the rules, which fill and replace values after the mappings', ['Explain the rules', 'Fix the rules']),
  preparers: pack('the importers and transformers, which prepare files as they are imported', ['Explain this page']),
  records: pack('one file’s records, with their validation errors and locks', ['Explain this page']),
  loads: pack('the loads and their versions, with counts, changes and rejects', [
    'Explain this page',
    'Which mappings need attention?',
  ]),
  explore: pack('the graph that the last load made', ['Explain this page', 'Explain the ontology']),
  vault: pack('the Data Vault that the mappings feed', ['Explain this page', 'What can you do?']),
  outputs: pack('the downloads, and the PostgreSQL and Neo4j destinations that versions are pushed to', [
    'Explain this page',
  ]),
  members: pack('the list of members and their grants', ['Explain this page', 'What can you do?']),
  audit: pack('the audit trail', ['Explain this page']),
  erasure: pack('the page on which a subject is erased for good', ['Explain this page']),
  account: pack('the person’s password, and tokens for programs and outside assistants', ['Explain this page']),
  settings: pack('the workspace’s settings', ['Explain this page', 'What can you do?']),
};
