// Which rows of a graph's table are wanted, and in what order.
import { z } from 'zod';
import type { PropertyType } from './ontology';
import { PAGE_SIZE } from './paging';

export const OPERATORS = {
  contains: 'contains',
  is: 'is',
  not: 'is not',
  least: 'is at least',
  most: 'is at most',
  known: 'is known',
  unknown: 'is unknown',
} as const;
export type Operator = keyof typeof OPERATORS;

export const MOST_FILTERS = 20;

export const filterSchema = z.tuple([z.string(), z.enum(Object.keys(OPERATORS) as Operator[]), z.string()]);
export type Filter = z.infer<typeof filterSchema>;

export interface Listing {
  search?: string;
  filters?: Filter[];
  sort?: { column: string; isDescending: boolean };
}

export const takesValue = (operator: Operator): boolean => operator !== 'known' && operator !== 'unknown';

export function operatorsFor(type: PropertyType): Operator[] {
  const isOrdered = ['number', 'date', 'datetime'].includes(type);
  return [
    ...(type === 'text' || type === 'list' ? (['contains'] as const) : []),
    'is',
    'not',
    ...(isOrdered ? (['least', 'most'] as const) : []),
    'known',
    'unknown',
  ];
}

export const pageSchema = z.int().min(1).max(1_000_000).default(1).describe(`From 1. A page has ${PAGE_SIZE} rows.`);
