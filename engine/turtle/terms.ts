import { kindOf, named, type Ontology, type Owner, type PropertyType } from '../model/ontology';

export const PREFIXES = {
  rdf: 'http://www.w3.org/1999/02/22-rdf-syntax-ns#',
  rdfs: 'http://www.w3.org/2000/01/rdf-schema#',
  owl: 'http://www.w3.org/2002/07/owl#',
  xsd: 'http://www.w3.org/2001/XMLSchema#',
  /** For what OWL has no word for. */
  mw: 'urn:mapwright:terms#',
  '': 'urn:mapwright:ontology#',
};

/** `owl:Class` as its full IRI. */
export function iri(short: `${keyof typeof PREFIXES}:${string}`): string {
  const colon = short.indexOf(':');
  return PREFIXES[short.slice(0, colon) as keyof typeof PREFIXES] + short.slice(colon + 1);
}

/** A dot parts a type from its property, so a name's own are escaped. */
const encoded = (name: string): string => encodeURIComponent(name.toWellFormed()).replaceAll('.', '%2E');

export const iriOfName = (...names: string[]): string => iri(`:${names.map(encoded).join('.')}`);

/** Kinds may share a name, and then the later one's IRI says its kind. */
export function iriOfOwner({ entities, relationships }: Ontology, owner: Owner, property?: string): string {
  const kind = kindOf(owner);
  const isSecond =
    kind !== 'entities' && (named(entities, owner.name) || (kind === 'events' && named(relationships, owner.name)));
  return iriOfName(owner.name) + (isSecond ? `;${kind}` : '') + (property === undefined ? '' : `.${encoded(property)}`);
}

/** The first of each is the one that is written. */
export const XSD_TYPES: Partial<Record<PropertyType, string[]>> = {
  number: [
    'double',
    'decimal',
    'float',
    'integer',
    'int',
    'long',
    'short',
    'byte',
    'nonNegativeInteger',
    'positiveInteger',
    'unsignedInt',
    'unsignedLong',
    'gYear',
  ],
  date: ['date'],
  datetime: ['dateTime', 'dateTimeStamp'],
  boolean: ['boolean'],
};
