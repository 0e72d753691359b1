// "Remove" may mean a mapping, a column or a part of the ontology; the names in the request decide.
import type { ToolCall } from '../../tools';
import { propertyOf, termOf } from '../mentions';
import { type Intent, mappingOf, mentionsOf, nameIn, type Request, withoutMapping } from '../request';
import { editOntology, unclearElement } from './ontology';
import { act, isAboutMany, ONE_AT_A_TIME } from './stewarding';

const UNMAP =
  /\bun-?(?:map|mapped|hook|link|set)\b|\bstop (?:mapping|using|loading|feeding|pulling|filling)\b|\b(?:disconnect|detach|ignore)\b|\b(?:clear|remove|delete|drop) (?:the )?mapping (?:of|for|on|from|between)\b/i;
const NO_LONGER =
  /\b(?:should(?: not|n't)|no longer|do not|don'?t)\b.*\b(?:be mapped|mapped|(?:map|load|feed|fill)\b.*\bany ?more)/i;
const REMOVE =
  /\b(?:remove|delete|del|drop|get rid of|erase|trash|bin|discard|ditch|scrap|kill|nuke|retire|destroy)\b|\b(?:take|throw|rip|cut)\b.*\b(?:out|away|off)\b|\b(?:be|get) (?:removed|deleted|dropped)\b|\bcan go\b/i;

const namesAfter = (request: Request, cue: RegExp): string[] =>
  (withoutMapping(request).split(cue).at(-1) ?? '')
    .replace(/ from .*/i, '')
    .split(/\s*,\s*(?:and )?| and /i)
    .map((name) => nameIn(request, name))
    .filter(Boolean);

/** Also reads a prohibition that asks for a change: "Notes should not be mapped". */
export const unmap: Intent = (request) => {
  if (!(request.mood === 'negated' ? NO_LONGER : UNMAP).test(request.text)) return undefined;
  const found = mentionsOf(request, 'column', 'property');
  const columns = found.flatMap((mention) => termOf(mention, 'column')?.name ?? []);
  const properties = found
    .flatMap((mention) => propertyOf(mention, request.mentions) ?? [])
    .map(({ owner, name }) => (owner ? `${owner}.${name}` : name));
  const names = [columns, properties, namesAfter(request, UNMAP)].find((list) => list.length) ?? [];
  return names.length
    ? names.map((column) => ({ tool: 'unmap_column', input: { column, mapping: request.mapping } }))
    : undefined;
};

const removeColumns = (request: Request, names: string[]): ToolCall[] =>
  names.map((column) => ({ tool: 'remove_column', input: { column, mapping: request.mapping } }));

function removeFromOntology(request: Request): ToolCall[] | string | undefined {
  const all = [...request.mentions, ...request.context];
  const [mention] = mentionsOf(request, 'property');
  const property = mention && propertyOf(mention, all);
  if (property)
    return property.owner
      ? editOntology({ op: 'remove', owner: property.owner, property: property.name })
      : unclearElement(property.name);
  // In "remove the shoe size from Employee", the entity is only where the unknown thing was thought to be.
  const whole = mentionsOf(request, 'entity', 'relationship').find(
    ({ before, after }) =>
      !['from', 'on', 'in'].includes(before.at(-1) ?? '') &&
      (after.length === 0 || ['entity', 'relationship', 'type', 'from'].includes(after[0] ?? '')),
  );
  const owner = termOf(whole, 'entity', 'relationship')?.name;
  return owner ? editOntology({ op: 'remove', owner }) : undefined;
}

export const remove: Intent = (request) => {
  const { text, view } = request;
  if (!REMOVE.test(text)) return undefined;
  const about = withoutMapping(request);
  const columns = mentionsOf(request, 'column').flatMap((mention) => termOf(mention, 'column')?.name ?? []);
  const named = namesAfter(request, REMOVE);
  const meansOntology = /\b(?:ontology|schema|property|attribute|entity|relationship)\b|\w\.\w/i.test(
    request.restore(text),
  );

  if (/\bcolumns?\b/i.test(about) || (columns.length > 0 && !meansOntology && !/\bmapping\b/i.test(about)))
    return removeColumns(request, columns.length ? columns : named);
  if (isAboutMany(request)) return ONE_AT_A_TIME;
  if (/\bmapping\b/i.test(about)) return act('delete', mappingOf(request));
  const isWholeMapping = mentionsOf(request, 'mapping').some(
    ({ before }) => !['from', 'in'].includes(before.at(-1) ?? ''),
  );
  if (isWholeMapping && !meansOntology && (view.state.page !== 'ontology' || request.mapping))
    return act('delete', mappingOf(request));
  if (/\b(?:it|this|that)\b/i.test(text) && /\bthis mapping\b/i.test(request.message)) return act('delete', undefined);
  const mayBeOntology = meansOntology || !view.state.draft || mentionsOf(request, 'property').length > 0;
  const [first] = named;
  return (
    (mayBeOntology ? removeFromOntology(request) : undefined) ??
    (first ? (view.state.draft && !meansOntology ? removeColumns(request, named) : unclearElement(first)) : undefined)
  );
};
