// "Remove" may mean a mapping, a column or a part of the ontology; the names in the request decide.
import { meaningOf } from '../../../engine/suggest/words';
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

/** What is to go, without the place that it is to go from. */
function objectOf(request: Request): string {
  const verb =
    /\b(?:remove|delete|del|drop|get rid of|erase|trash|bin|discard|ditch|scrap|kill|nuke|retire|destroy|take|throw|rip|cut) (.+)$/i.exec(
      request.text,
    )?.[1];
  const object = verb ?? request.text.replace(/ (?:can|should|must|needs?|has|to|is)\b.*$/i, '');
  return object.replace(/ (?:from|in|out|away|off|entirely|completely|altogether|for good|permanently)\b.*$/i, '');
}

/** Only the mapping itself, by name or as "this mapping", is a request to delete it: "the closed orders" is not. */
function wholeMapping(request: Request): ToolCall[] | undefined {
  const object = objectOf(request);
  const name = mappingOf(request);
  const rest = meaningOf(request.restore(object)).filter((word) => !meaningOf(name ?? '').includes(word));
  const isBare = rest.every((word) =>
    /^(?:mapping|this|that|it|one|my|our|called|named|whole|entire|old|current|open|saved|broken|invalid|stale|unused)$/.test(
      word,
    ),
  );
  const saysMapping =
    /\bmapping\b/i.test(object) || (/^(?:it|this|that)\b/i.test(object) && /\bthis mapping\b/i.test(request.message));
  const pointsElsewhere = /^(?:it|this|that)$/i.test(object) && mentionsOf(request, 'column', 'property').length > 0;
  const isNamed = name !== undefined && (request.view.state.page !== 'ontology' || request.mapping !== undefined);
  return isBare && !pointsElsewhere && (saysMapping || isNamed) && !/ from /i.test(saysMapping ? '' : request.text)
    ? act('delete', name)
    : undefined;
}

/** A relation or a node of the mapping. */
export const removePart: Intent = (request) => {
  const { text, mapping, view } = request;
  const isAboutMapping = (mapping || view.state.draft) && !/\b(?:ontology|schema|entity)\b/i.test(text);
  if (!isAboutMapping || !(REMOVE.test(text) || /\b(?:unlink|disconnect)\b/i.test(text))) return undefined;
  if (request.mentions.some(({ terms }) => terms.every(({ kind }) => kind === 'column' || kind === 'property')))
    return undefined;
  const relationship = termOf(mentionsOf(request, 'relationship')[0], 'relationship')?.name;
  const nodes = mentionsOf(request, 'node', 'entity').flatMap(
    (mention) => termOf(mention, 'node', 'entity')?.name ?? [],
  );
  if (
    relationship ||
    (nodes.length > 1 && /\b(?:(?:un)?link|disconnect|relation(?:ship)?|edge|connection)\b/i.test(text))
  ) {
    return [{ tool: 'remove_part', input: { mapping, relationship, nodes: relationship ? [] : nodes.slice(0, 2) } }];
  }
  return nodes[0] && /\bnode\b/i.test(text)
    ? [{ tool: 'remove_part', input: { mapping, nodes: [nodes[0]] } }]
    : undefined;
};

export const remove: Intent = (request) => {
  const { text, view } = request;
  if (!REMOVE.test(text)) return undefined;
  const columns = mentionsOf(request, 'column').flatMap((mention) => termOf(mention, 'column')?.name ?? []);
  const named = namesAfter(request, REMOVE);
  if (/\bcolumns?\b/i.test(text)) return removeColumns(request, columns.length ? columns : named);
  if (isAboutMany(request)) return ONE_AT_A_TIME;
  const whole = wholeMapping(request);
  if (whole) return whole;

  const isFromMapping =
    /\bfrom\b.*\bmapping\b/i.test(text) || (request.mapping !== undefined && !/\b(?:ontology|schema)\b/i.test(text));
  const meansOntology =
    !isFromMapping &&
    /\b(?:ontology|schema|property|attribute|entity|relationship)\b|\w\.\w/i.test(request.restore(text));
  const hasProperty = mentionsOf(request, 'property').length > 0;
  if (columns.length > 0 && !meansOntology && !/\bproperty\b/i.test(text)) return removeColumns(request, columns);
  if (isFromMapping && hasProperty) return unmap({ ...request, text: `unmap ${objectOf(request)}` });
  const fromOntology =
    !isFromMapping && (meansOntology || hasProperty || view.state.page === 'ontology')
      ? removeFromOntology(request)
      : undefined;
  return fromOntology ?? unclearElement(nameIn(request, objectOf(request)));
};
