import { normaliseName } from '../../../engine/model/names';
import type { PropertyType } from '../../../engine/model/ontology';
import type { OntologyEdit } from '../../../engine/model/ontology-edit';
import { quoted } from '../../../engine/model/wording';
import type { ToolCall } from '../../tools';
import { type Mention, propertyOf, termOf } from '../mentions';
import { type Intent, mappingOf, mentionsOf, nameIn, type Request } from '../request';

const TYPE_WORDS: Record<string, PropertyType> = {
  text: 'text',
  string: 'text',
  number: 'number',
  numeric: 'number',
  integer: 'number',
  decimal: 'number',
  float: 'number',
  date: 'date',
  datetime: 'datetime',
  timestamp: 'datetime',
  boolean: 'boolean',
  bool: 'boolean',
  list: 'list',
};
const TYPE = `(${Object.keys(TYPE_WORDS).join('|')})s?`;

/** The type that is asked for: not the one after "from", "not" or "instead of". */
function typeIn(text: string): PropertyType | undefined {
  const wanted = text.replace(
    new RegExp(String.raw`\b(?:from|not|instead of|rather than|currently|stored as|is) (?:an? )?${TYPE}\b`, 'gi'),
    '',
  );
  return TYPE_WORDS[[...wanted.matchAll(new RegExp(String.raw`\b${TYPE}\b`, 'gi'))].at(-1)?.[1]?.toLowerCase() ?? ''];
}

export const editOntology = (...edits: OntologyEdit[]): ToolCall[] => [{ tool: 'edit_ontology', input: { edits } }];

export const unclearElement = (words: string): string =>
  `I cannot tell what ${quoted(words)} is. Name a mapping, a column, or a part of the ontology as Entity or Entity.property.`;

const withoutPlace = ({ text }: Request): string =>
  text.replace(/(?:^| )(?:in|from|to|of) the (?:ontology|schema|model)\b,?/i, '').trim();

/** The property among the mentions, else the entity or relationship. */
function elementAmong(
  mentions: readonly Mention[],
  { mentions: own, context }: Request,
): { owner: string; property?: string } | undefined {
  const property = mentions.map((mention) => propertyOf(mention, [...own, ...context])).findLast(Boolean);
  if (property) return property.owner ? { owner: property.owner, property: property.name } : undefined;
  const owner = mentions.map((mention) => termOf(mention, 'entity', 'relationship')).find(Boolean);
  return owner && { owner: owner.name };
}

const RENAMINGS = [
  /\b(?:re?na?me|renmae|relabel|change the name of) (?<old>.+?) (?:to|as|into|->|→) (?<name>.+?)(?: (?:on|in|for|everywhere)\b.*)?$/i,
  /^(?<old>.+?) (?:(?:should|must|needs to|ought to) be (?:called|named|renamed(?: to)?)|needs renaming to) (?<name>.+?)(?:,? (?:not|instead of) .*)?$/i,
  /\b(?:can|could|have|get|want|like) (?<old>.+?) (?:be |to be )?renamed (?:to |as )?(?<name>.+)$/i,
  /\bcall (?<old>.+) (?<name>\S+)$/i,
  /^change (?<old>.+?)(?:'s)? name to (?<name>.+)$/i,
];

const rename: Intent = (request) => {
  const { old, name: words } =
    RENAMINGS.map((pattern) => pattern.exec(withoutPlace(request))?.groups).find(Boolean) ?? {};
  if (!old || !words) return undefined;
  const name = nameIn(request, words);
  if (/\bmapping\b/i.test(old))
    return [{ tool: 'edit_mapping', input: { mapping: mappingOf(request), edits: [{ op: 'set', name }] } }];
  const column = termOf(
    request.mentions.find((mention) => termOf(mention, 'column')),
    'column',
  );
  if (/\bcolumn\b/i.test(old) || (column && request.mentions[0]?.terms.every(({ kind }) => kind === 'column'))) {
    const edit = {
      op: 'rename_column',
      column: column?.name ?? nameIn(request, old),
      name: normaliseName(name),
      displayName: name,
    } as const;
    return [{ tool: 'edit_mapping', input: { mapping: request.mapping, edits: [edit] } }];
  }
  // The new name may be one that the ontology has already, and "the name of" is no property.
  const isOld = ({ before, after }: Mention): boolean =>
    !['to', 'as', 'called', 'named'].includes(before.at(-1) ?? '') &&
    !(before.at(-1) === 'change' && after.length > 2 && /name of/i.test(request.text));
  const own = request.mentions.filter(isOld);
  const pointsBack = /^(?:it|that|this)\b/i.test(old) && !own.some((mention) => termOf(mention, 'property'));
  const element = elementAmong(pointsBack ? [...own, ...request.context.slice(0, 2)] : own, request);
  const isWhole = element && !element.property;
  const hasOtherWords =
    isWhole &&
    !pointsBack &&
    nameIn(request, old)
      .replace(/ type$/i, '')
      .split(/[ .]/).length > element.owner.split(' ').length;
  return element && !hasOtherWords
    ? editOntology({ op: 'rename', ...element, name: name.replace(`${element.owner}.`, '') })
    : unclearElement(nameIn(request, old));
};

const ADDS = /\b(?:add|create|give|get|needs?|have)\b/i;

const retype: Intent = (request) => {
  const { text, message } = request;
  if (
    !/\b(?:make|change|convert|turn|retype|set|switch|store|treat|fix|cast|(?:should|must|needs? to|ought to|has to) be)\b/i.test(
      text,
    )
  )
    return undefined;
  if (request.mentions.some(({ terms }) => terms.every(({ kind }) => kind === 'column'))) return undefined;
  const required = /\b(?:required|mandatory)\b/i.test(text) || (/\boptional\b/i.test(text) ? false : undefined);
  const type = typeIn(text.replace(/\S*[._]\S+/g, '')) ?? (/\btype\b/i.test(text) ? typeIn(message) : undefined);
  const { owner, property } = elementAmong(mentionsOf(request, 'property'), request) ?? {};
  return owner && property && (type || required !== undefined)
    ? editOntology({ op: 'update_property', owner, property, type, required })
    : undefined;
};

const addEntity: Intent = (request) => {
  const { name, leading, key } =
    /^(?:add|create) (?:an? |the )?(?:new )?(?:entity (?:called |named )?(?<name>.+?)|(?<leading>.+?) entity)(?:,? (?:with (?:the |a )?key|keyed (?:by|on)|identified by) (?<key>.+))?$/i.exec(
      withoutPlace(request),
    )?.groups ?? {};
  const owner = nameIn(request, name ?? leading);
  if (!owner || /(?:^| )(?:to|on|from|for) /i.test(owner)) return undefined;
  const property = nameIn(request, key) || 'id';
  return editOntology(
    { op: 'add_entity', name: owner },
    { op: 'add_property', owner, property, type: 'text' },
    { op: 'set_key', owner, key: [property] },
  );
};

const addRelationship: Intent = (request) => {
  const { name, leading } =
    /^(?:add|create) (?:an? |the )?(?:new )?(?:(?:one|many)\S* )?(?:relationship (?:called |named )?(?<name>\S+)|(?<leading>\S+) relationship) (?:from|between) /i.exec(
      withoutPlace(request),
    )?.groups ?? {};
  const [from, to] = request.mentions.flatMap((mention) => termOf(mention, 'entity')?.name ?? []).slice(-2);
  const isAboutMapping = request.mapping || (request.view.state.draft && !/\bontology\b/i.test(request.text));
  if (!(name ?? leading) || !from || !to || isAboutMapping) return undefined;
  return editOntology({
    op: 'add_relationship',
    name: nameIn(request, name ?? leading),
    from,
    to,
    cardinality: /\bmany\b/i.test(request.text) ? 'many' : 'one',
  });
};

const NEW_PROPERTY = [
  /\w\.(?<name>[\p{L}\p{N}_]+)/u,
  /\b(?:called|named) (?<name>.+?)(?= (?:to|on|for|as|of|with)\b|[,(]| \(|$)/i,
  new RegExp(
    String.raw`\b(?:an?|add|create) (?:new |required |${TYPE} )*(?!an? |new |${TYPE} (?:property|field|attribute))(?<name>[^,(]+?) (?:\(\w+\) )?(?:${TYPE} )?(?:property|field|attribute)\b`,
    'i',
  ),
  /\b(?:property|field|attribute) (?!to |on |for |of )(?<name>.+?)(?= (?:to|on|for|as|of|with)\b|[,(]| \(|$)/i,
  new RegExp(
    String.raw`\b(?:an?|add|create) (?:new |required |${TYPE} )*(?!an? )(?<name>.+?)(?= (?:to|on|for|as|of|with)\b|[,(]| \(|$)`,
    'i',
  ),
];

const addProperty: Intent = (request) => {
  const text = withoutPlace(request);
  if (
    !(ADDS.test(text) || /\bnew\b/i.test(text)) ||
    /\b(?:columns?|relation(?:ship)?|link|edge|node|mapping|file)\b/i.test(text)
  )
    return undefined;
  const owner = termOf(mentionsOf(request, 'entity', 'relationship').at(-1), 'entity', 'relationship')?.name;
  const property = nameIn(request, NEW_PROPERTY.map((pattern) => pattern.exec(text)?.groups?.name).find(Boolean));
  if (!owner || !property || /^(?:it|that|this|them|one)$/i.test(property)) return undefined;
  // If a column is to feed it, mapping that column adds the property too, with the column's type.
  const isColumn = (mention: Mention): boolean => mention.terms.every(({ kind }) => kind === 'column');
  if (request.context.some(isColumn) && /\bmap\b/i.test(request.message)) return [];
  if (
    request.mentions.some(isColumn) &&
    (/\bmap\b/i.test(text) ||
      /\bthe property$/i.test(text) ||
      !/\b(?:property|field|attribute|ontology)\b/i.test(request.text))
  )
    return undefined;
  const type =
    typeIn(text.replace(property, '')) ??
    (/date\b/i.test(property) ? 'date' : (typeIn(request.message.replaceAll(property, '')) ?? 'text'));
  return editOntology({ op: 'add_property', owner, property, type, required: /\brequired\b/i.test(text) || undefined });
};

const setCardinality: Intent = (request) => {
  const owner = termOf(mentionsOf(request, 'relationship')[0], 'relationship')?.name;
  const [, word] = /\b(?:make|change|set|switch|be|allow)\b.*\b(one|many)\b/i.exec(request.text) ?? [];
  return owner && word
    ? editOntology({ op: 'set_cardinality', owner, cardinality: /many/i.test(word) ? 'many' : 'one' })
    : undefined;
};

const setKey: Intent = (request) => {
  if (!/\b(?:make|change|set|use|be)\b.*\bkey(?:ed)?\b|^key\b/i.test(request.text)) return undefined;
  const parts = request.mentions.flatMap((mention) =>
    mention.before.at(-1) === 'from' ? [] : (propertyOf(mention, request.mentions) ?? []),
  );
  const owner = parts[0]?.owner;
  return owner ? editOntology({ op: 'set_key', owner, key: parts.map(({ name }) => name) }) : undefined;
};

export const RESHAPING: Intent[] = [rename, setCardinality, setKey, retype];
export const ADDING: Intent[] = [addRelationship, addEntity, addProperty];
