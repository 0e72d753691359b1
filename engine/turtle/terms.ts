import type { PropertyType } from '../model/ontology';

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

/** Of a type, or of a type's property. A dot parts the two, so a name's own are escaped. */
export const iriOfName = (...names: string[]): string =>
  iri(`:${names.map((name) => encodeURIComponent(name.toWellFormed()).replaceAll('.', '%2E')).join('.')}`);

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
