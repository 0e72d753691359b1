import type { ToolCall } from '../../tools';
import { type Mention, propertyOf, termOf } from '../mentions';
import { type Intent, mentionsOf, nameIn, type Request, withoutMapping } from '../request';

const LINKS =
  /\b(?:link|connect|relate|join|attach|tie|hook|wire|associate|linked|connected|relation(?:ship)?|edge|connection)\b/i;
const FEEDS =
  /\b(?:(?:re-?)?map|mapped|assign|send|point|put|use|store|load|feed|treat|bind|set|fill|take|get|populate|pull|hook|wire|connect|link|match|route|goes|go|maps|belongs|feeds|comes?)\b|->|→|=>|=/i;

const link: Intent = (request) => {
  const { text, mapping } = request;
  const relationship = termOf(mentionsOf(request, 'relationship')[0], 'relationship')?.name;
  const isAsked = LINKS.test(text) || (relationship && /\b(?:add|create|set up|draw|put|include|make)\b/i.test(text));
  if (!isAsked || request.mentions.some((mention) => termOf(mention, 'property') && !termOf(mention, 'entity', 'node')))
    return undefined;

  const ends = mentionsOf(request, 'node', 'entity').map((mention) => termOf(mention, 'node', 'entity')?.name ?? '');
  const written =
    /\b(?:link|connect|relate|join|from|between)(?: up)? (?:each |every )?(?<from>.+?) (?:to|and|with) (?:its |their )?(?<to>.+?)(?: (?:with|via|using|as|by|through|called|named) (?<name>.+))?$/i.exec(
      withoutMapping(request),
    )?.groups;
  const declared = request.view.ontology.relationships.find(({ name }) => name === relationship);
  const [from, to] =
    new Set(ends).size >= 2
      ? new Set(ends)
      : written
        ? [nameIn(request, written.from), nameIn(request, written.to)]
        : [declared?.from, declared?.to];
  const name =
    relationship ?? (nameIn(request, written?.name ?? /\b[A-Z]+(?:_[A-Z]+)+\b/.exec(text)?.[0]) || undefined);
  return from && to ? [{ tool: 'link_nodes', input: { from, to, relationship: name, mapping } }] : undefined;
};

const mapColumn = ({ mapping }: Request, column: string, target?: string): ToolCall => ({
  tool: 'map_column',
  input: { column, target, mapping },
});

/** Pairs known columns with known properties in the order given, where there are as many of one as of the other. */
function knownPairs(request: Request): ToolCall[] {
  const [columns, properties]: [Mention[], Mention[]] = [[], []];
  const own = request.mentions.filter((mention) => termOf(mention, 'column', 'property'));
  for (const mention of own.length === 1
    ? [
        ...mentionsOf({ ...request, mentions: [] }, termOf(own[0], 'column') ? 'property' : 'column').slice(0, 1),
        ...own,
      ]
    : own) {
    // A name that is both is the property when it follows "to" or its entity, or when a column already waits for one.
    const isTarget =
      ['to', 'into', 'onto', 'as', 'for'].includes(mention.before.at(-1) ?? '') || columns.length > properties.length;
    (termOf(mention, 'property') && (isTarget || !termOf(mention, 'column')) ? properties : columns).push(mention);
  }
  if (columns.length !== properties.length) return [];
  return columns.map((column, index) => {
    const { name = '', owner } =
      propertyOf(properties[index] as Mention, [...request.mentions, ...request.context]) ?? {};
    return mapColumn(request, termOf(column, 'column')?.name ?? '', owner ? `${owner}.${name}` : name);
  });
}

const PAIRS = [
  /\b(?:(?:re-?)?map|assign|send|point|put|use|store|load|feed|treat|bind) (?<column>.+?) (?:to|onto|into|as|for|in|on|at|->|→|=>) (?<target>.+)$/i,
  /^(?:set|fill|take|get|populate|read) (?<target>.+?) (?:from|with|using|to) (?<column>.+)$/i,
  /^(?<column>.+?) (?:(?:should|must|needs to) (?:go|map|be mapped|feed)(?: (?:to|into|in))?|(?:goes|maps|belongs) (?:to|into|in)|->|→|=>) (?<target>.+)$/i,
  /\bmap (?<column>.+)$/i,
];

/** Takes the words as written, for a column or a property that does not exist yet. */
function writtenPair(request: Request): ToolCall[] {
  const { column, target = '' } =
    PAIRS.map((pattern) => pattern.exec(withoutMapping(request))?.groups).find(Boolean) ?? {};
  if (!column || /\b(?:ontology|graph)$/i.test(target)) return [];
  const [known, ...others] = mentionsOf(request, 'column').flatMap((mention) => termOf(mention, 'column')?.name ?? []);
  const isPronoun = /^(?:it|that|this)\b/i;
  const source =
    known &&
    (isPronoun.test(column) ||
      (others.length === 0 && request.mentions[0]?.terms.some(({ kind }) => kind === 'column')))
      ? known
      : nameIn(request, column);
  const owner = termOf(
    [...request.mentions, ...request.context].find(
      (mention) => termOf(mention, 'entity') && !termOf(mention, 'column'),
    ),
    'entity',
  )?.name;
  const isUnnamed =
    isPronoun.test(target) ||
    (/^an? (?:new )?(?:\S+ )?(?:property|field|attribute)(?: (?:on|of) \S+)?$/i.test(target) &&
      !/^an? (?:new )?(?!new)\S*_\S* /i.test(target));
  if (isUnnamed) return [mapColumn(request, source, owner ? `${owner}.${source}` : source)];
  const [, property, holder] = /^(.+?) (?:of|on) (.+)$/i.exec(target) ?? [];
  const words =
    holder && owner
      ? `${owner} ${nameIn(request, property)}`
      : nameIn(request, target.replace(/^.*\b(?:called|named) /i, ''));
  return [mapColumn(request, source, words || undefined)];
}

const feed: Intent = (request) => {
  if (!FEEDS.test(request.text)) return undefined;
  const calls = /\bnew\b/i.test(request.text) ? [] : knownPairs(request);
  return [calls, writtenPair(request)].find((found) => found.length);
};

/** "I'd like Shoe Size on the employee": a column and an entity, with the property left to us. */
const place: Intent = (request) => {
  const [column, owner] = [termOf(request.mentions[0], 'column'), termOf(request.mentions[1], 'entity')];
  const isAsked =
    /\b(?:like|want|need|add|include|keep|track|record|capture)\b/i.test(request.text) && request.mentions.length === 2;
  return isAsked && column && owner ? [mapColumn(request, column.name, `${owner.name}.${column.name}`)] : undefined;
};

export const COLUMN_WORK: Intent[] = [link, feed, place];

export const feedsKnownPair: Intent = (request) => {
  const calls = FEEDS.test(request.text) && !/\bnew\b/i.test(request.text) ? knownPairs(request) : [];
  return calls.length ? calls : undefined;
};
