import type { PropertyType } from '../../engine/model/ontology';
import type { OntologyEdit, Owner } from '../../engine/model/ontology-edit';
import { quoted } from '../../engine/model/wording';
import { ontologyOnScreen } from '../cards/ontology-card';
import type { ToolCall } from '../tools';
import { spokenColumn, spokenOf } from '../tools/resolve';
import { type Intent, nameIn, type Request } from './request';

const TYPE_WORDS: [RegExp, PropertyType][] = [
  [/^(?:text|string)$/i, 'text'],
  [/^(?:number|numeric|integer|decimal|float)$/i, 'number'],
  [/^date$/i, 'date'],
  [/^(?:datetime|timestamp)$/i, 'datetime'],
  [/^(?:boolean|bool|flag|yes\/no)$/i, 'boolean'],
  [/^list$/i, 'list'],
];

const typeOf = (word = ''): PropertyType | undefined => TYPE_WORDS.find(([pattern]) => pattern.test(word))?.[1];

const edit = (...edits: OntologyEdit[]): ToolCall[] => [{ tool: 'edit_ontology', input: { edits } }];

const withoutPlace = ({ text }: Request): string =>
  text.replace(/ (?:in|from|to|of) the (?:ontology|schema|model)\b/i, '');

function ownerNamed({ view }: Request, words: string): Owner | undefined {
  const { entities, relationships } = ontologyOnScreen(view);
  return spokenOf<Owner>([...entities, ...relationships], words, ({ name }) => [name]);
}

/** Reads `Employee`, `Employee.job`, `Employee's job`, `job of Employee`, or a property that only one owner has. */
function elementNamed(request: Request, part: string): { owner: string; property?: string } | undefined {
  const whole = ownerNamed(request, nameIn(request, part));
  if (whole) return { owner: whole.name };
  const [, first, second] = /^(.+?) (?:of|on|from|in) (.+)$/i.exec(part) ?? [];
  const words =
    second && ownerNamed(request, nameIn(request, second))
      ? `${nameIn(request, second)}.${nameIn(request, first)}`
      : nameIn(request, part);
  const { entities, relationships } = ontologyOnScreen(request.view);
  const all = [...entities, ...relationships].flatMap(({ name: owner, properties }) =>
    properties.map(({ name: property }) => ({ owner, property })),
  );
  const alike = all.filter(({ property }) => spokenOf([property], words, (name) => [name]));
  return (
    spokenOf(all, words, ({ owner, property }) => [`${owner}.${property}`]) ??
    (alike.length === 1 ? alike[0] : undefined)
  );
}

const notFound = (request: Request, part: string): string =>
  `I cannot tell what ${quoted(nameIn(request, part))} is in the ontology. Name it as Entity or Entity.property.`;

const rename: Intent = (request) => {
  const [, from, to] = /^(?:rename|change the name of) (.+?) (?:to|as) (.+)$/i.exec(withoutPlace(request)) ?? [];
  if (!from || !to) return undefined;
  const name = nameIn(request, to);
  if (/^(?:mapping|it)$/i.test(from))
    return [{ tool: 'edit_mapping', input: { mapping: request.mapping, edits: [{ op: 'set', name }] } }];
  const element = elementNamed(request, from);
  return element
    ? edit({ op: 'rename', ...element, name: name.replace(`${element.owner}.`, '') })
    : notFound(request, from);
};

const retype: Intent = (request) => {
  const [, part, word] =
    /^(?:make|change|convert|turn|retype|set|switch) (?:the type of )?(.+?)(?:'s type| type)?(?: from \w+)? (?:(?:to|into|as) )?(?:an? |type )?(\S+?)(?: (?:type|property|field))?$/i.exec(
      withoutPlace(request),
    ) ??
    /^(.+?) (?:should|must) be (?:an? )?(\S+)/i.exec(withoutPlace(request)) ??
    [];
  const required = /^(?:required|mandatory)$/i.test(word ?? '') || (/^optional$/i.test(word ?? '') ? false : undefined);
  if (!part || (!typeOf(word) && required === undefined)) return undefined;
  const { owner, property } = elementNamed(request, part) ?? {};
  return owner && property
    ? edit({ op: 'update_property', owner, property, type: typeOf(word), required })
    : notFound(request, part);
};

const remove: Intent = (request) => {
  const [, part] = /^(?:remove|delete|drop|get rid of) (.+)$/i.exec(withoutPlace(request)) ?? [];
  if (!part || /\b(?:columns?|header|mappings?)\b/i.test(part) || request.mapping) return undefined;
  const { page, draft } = request.view.state;
  const saysSo = /\b(?:ontology|schema|property|entity|relationship)\b/i.test(request.text);
  const isColumn = draft && spokenColumn(draft.mapping.columns, nameIn(request, part));
  const element = elementNamed(request, part);
  if (!saysSo && (isColumn || !element || (page !== 'ontology' && !element.property))) return undefined;
  return element ? edit({ op: 'remove', ...element }) : notFound(request, part);
};

const addEntity: Intent = (request) => {
  const { name, leading, key } =
    /^(?:add|create) (?:an? |the )?(?:new )?(?:entity (?:called |named )?(?<name>.+?)|(?<leading>.+?) entity)(?:,? (?:with (?:the |a )?key|keyed (?:by|on)|identified by) (?<key>.+))?$/i.exec(
      withoutPlace(request),
    )?.groups ?? {};
  const owner = nameIn(request, name ?? leading);
  if (!owner || / (?:to|on) /i.test(owner)) return undefined;
  const property = nameIn(request, key) || 'id';
  return edit(
    { op: 'add_entity', name: owner },
    { op: 'add_property', owner, property, type: 'text' },
    { op: 'set_key', owner, key: [property] },
  );
};

const addRelationship: Intent = (request) => {
  const { name, leading, from, to } =
    /^(?:add|create) (?:an? |the )?(?:new )?(?:(?:one|many)\S* )?(?:relationship (?:called |named )?(?<name>\S+)|(?<leading>\S+) relationship) (?:from|between) (?<from>.+?) (?:to|and) (?:many |one )?(?<to>.+)$/i.exec(
      withoutPlace(request),
    )?.groups ?? {};
  const isAboutMapping = request.mapping || (request.view.state.draft && !/\bontology\b/i.test(request.text));
  if (!from || !to || isAboutMapping) return undefined;
  const end = (words: string): string => ownerNamed(request, nameIn(request, words))?.name ?? nameIn(request, words);
  const cardinality = /\bmany\b/i.test(request.text) ? 'many' : 'one';
  return edit({
    op: 'add_relationship',
    name: nameIn(request, name ?? leading),
    from: end(from),
    to: end(to),
    cardinality,
  });
};

const addProperty: Intent = (request) => {
  const text = withoutPlace(request);
  const typed = /\s*(?:,? (?:as|of type|with type|typed) (?:an? )?(\S+)|\((\S+)\))/i.exec(text);
  const rest = typed ? text.replace(typed[0], '') : text;
  const { what = '', owner = '' } =
    /^(?:add|create) (?<what>.+?) (?:to|on|for) (?<owner>.+)$/i.exec(rest)?.groups ??
    /^(?:add|create) (?:(?:the|a) )?(?:property )?(?<owner>\S+?)\.(?<what>.+)$/i.exec(rest)?.groups ??
    /^(?:give (?<owner>.+?)) (?<what>an? .+)$/i.exec(rest)?.groups ??
    {};
  const found = owner ? ownerNamed(request, nameIn(request, owner)) : undefined;
  if (!found || /\bcolumns?\b/i.test(what)) return undefined;
  const [, adjective, afterType] =
    /^(?:an? )?(?:new )?(?:required )?(\S+) ((?:property|field|attribute) .+)$/i.exec(what) ?? [];
  const property = nameIn(request, (typeOf(adjective) ? afterType : what)?.replace(/\brequired /i, ''));
  const type = typeOf(typed?.[1] ?? typed?.[2]) ?? typeOf(adjective) ?? (/date\b/i.test(property) ? 'date' : 'text');
  return edit({
    op: 'add_property',
    owner: found.name,
    property,
    type,
    required: /\brequired\b/i.test(text) || undefined,
  });
};

export const ONTOLOGY_INTENTS: Intent[] = [rename, retype, remove, addRelationship, addEntity, addProperty];
