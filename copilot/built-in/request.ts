import { allows } from '../../engine/model/grants';
import { ontologyOnScreen } from '../cards/ontology-card';
import type { ToolCall } from '../tools';
import type { WorkspaceView } from '../view';
import type { Clause } from './clauses';
import { type Mention, mentionFinder, type Term, termOf } from './mentions';

/** One clause, with the names in it and around it. */
export interface Request extends Clause {
  view: WorkspaceView;
  message: string;
  /** The mapping that the message names, even one that does not exist. */
  mapping?: string;
  mentions: Mention[];
  /** Those of the other clauses, nearest first: what "it" may stand for. */
  context: Mention[];
}

/** Tool calls, a reply that needs none, or undefined when the request is of another kind. */
export type Intent = (request: Request) => ToolCall[] | string | undefined;

const NOT_NAMES =
  /^(?:this|that|the|my|our|an?|current|open|new|whole|entire|full|same|its?|every|each|any|one|which|what|column|saved|broken|invalid|stale|stop|from|in|of|for|to|on|called|named|is|was|again|here|please)?$/i;

/** A name from a sentence: without articles, and words such as "column", around it. */
export function nameIn({ restore }: Clause, part = ''): string {
  return restore(
    part
      .trim()
      .replace(
        /^(?:(?:the|an?|my|our|its|this|that|new) )*(?:(?:column|field|header|property|attribute|node|entity|relationship)s? (?:(?:called|named) )?)?/i,
        '',
      )
      .replace(/ (?:column|field|header|property|attribute|node|entity|relationship)s?$/i, '')
      .replace(/'s /, ' '),
  );
}

/** The clause without the words that only say which mapping it is about. */
export const withoutMapping = ({ text, mapping = '' }: Request): string => {
  const name = mapping.replace(/[^\p{L}\p{N} ]/gu, '.');
  return text
    .replace(
      new RegExp(
        String.raw`(?:^| )(?:in|from|for|on) (?:the |this )?(?:(?:${name}|\uE000\d+\uE001) )?mapping\b,?|(?:^| )(?:in|for) ${name || '\\0'}\b,?`,
        'iu',
      ),
      '',
    )
    .trim();
};

/** A name that no mapping has must reach the tool, which says so, rather than fall back on the open one. */
function unknownMappingIn(clause: Clause): string | undefined {
  const [, before, after] =
    /\b(?:the|my|our) ((?:\S+ ){0,2}?\S+) mapping\b|\bmapping (?:called|named) (.+)$|$/i.exec(clause.text) ?? [];
  const name =
    before ??
    after ??
    /^\S+ (?:the )?mapping (\S+)$/i.exec(clause.text)?.[1] ??
    /^\S+ (\S+) mapping$/i.exec(clause.text)?.[1];
  return name === undefined || name.split(' ').some((word) => NOT_NAMES.test(word)) ? undefined : clause.restore(name);
}

function ontologyTerms(view: WorkspaceView): Term[] {
  const { entities, relationships, events } = ontologyOnScreen(view);
  return [
    ...entities.map(({ name }): Term => ({ kind: 'entity', name })),
    ...relationships.map(({ name }): Term => ({ kind: 'relationship', name })),
    ...[...entities, ...relationships, ...events].flatMap(({ name: owner, properties }) =>
      properties.map(({ name }): Term => ({ kind: 'property', name, owner })),
    ),
  ];
}

/** The columns and nodes of the mapping that the message is about. */
async function mappingTerms(view: WorkspaceView, name: string | undefined): Promise<Term[]> {
  const { draft } = view.state;
  const mapping =
    draft && (name ?? draft.mapping.name) === draft.mapping.name
      ? draft.mapping
      : name && (await view.mapping(name))?.mapping;
  if (!mapping) return [];
  const inFile = (await view.filesOf(mapping === draft?.mapping ? draft : { mapping })).at(-1)?.columns ?? [];
  return [
    ...mapping.columns.map(
      ({ name: column, displayName }): Term => ({ kind: 'column', name: column, alias: displayName }),
    ),
    ...inFile.map(({ name: column, header }): Term => ({ kind: 'column', name: column, alias: header })),
    ...mapping.nodes.map(({ id }): Term => ({ kind: 'node', name: id })),
  ];
}

export async function requestsOf(clauses: readonly Clause[], message: string, view: WorkspaceView): Promise<Request[]> {
  const seesMappings = allows(view.grants, 'sources', 'read');
  const saved = seesMappings ? await view.mappings() : [];
  const general = [...saved.map(({ name }): Term => ({ kind: 'mapping', name })), ...ontologyTerms(view)];
  // A file's name is not a mention of the mapping or entity that it is named after.
  const texts = clauses.map(({ text, restore }) =>
    restore(text).replace(/\S+\.(?:csv|tsv|txt|xls[xm]|jsonl?|parquet)(?:\.gz)?\b/gi, 'file'),
  );

  const findGeneral = mentionFinder(general);
  const namesMapping = (mention: Mention): boolean =>
    [mention.before.at(-1), mention.after[0]].includes('mapping') ||
    mention.terms.every(({ kind }) => kind === 'mapping');
  const named = clauses.map((clause, index) => {
    const known = findGeneral(texts[index] ?? '')
      .filter(namesMapping)
      .map((mention) => termOf(mention, 'mapping')?.name);
    return known.find(Boolean) ?? unknownMappingIn(clause);
  });
  const find = mentionFinder([...general, ...(seesMappings ? await mappingTerms(view, named.find(Boolean)) : [])]);
  const mentions = texts.map(find);
  return clauses.map((clause, index) => ({
    ...clause,
    view,
    message,
    mapping: named.slice(0, index + 1).findLast(Boolean) ?? named.find(Boolean),
    mentions: mentions[index] ?? [],
    context: [...mentions.slice(0, index).toReversed(), ...mentions.slice(index + 1)].flat(),
  }));
}

const POINTS_BACK = /\b(?:it|that|this|them|those|one)\b|^\S+$|\bthe (?:type|name|property|column|link|relationship)$/i;

/** The clause's mentions of these kinds or, if it has none but says "it", those of the other clauses. */
export function mentionsOf({ mentions, context, text }: Request, ...kinds: Term['kind'][]): Mention[] {
  const own = mentions.filter((mention) => termOf(mention, ...kinds));
  return own.length || !POINTS_BACK.test(text) ? own : context.filter((mention) => termOf(mention, ...kinds));
}

/** For a request that can only be about a mapping, a name that an entity has too counts as well. */
export const mappingOf = (request: Request): string | undefined =>
  request.mapping ?? termOf(mentionsOf(request, 'mapping')[0], 'mapping')?.name;
