export const PAGE_SIZE = 25;
export const NEIGHBOURS_PER_PAGE = 10;

export interface Page<Row> {
  rows: Row[];
  total: number;
}

export interface Window {
  offset: number;
  limit: number;
}

/** Pages count from 1. */
export const rowsOfPage = (page: number, size = PAGE_SIZE): { skip: number; take: number } => ({
  skip: (page - 1) * size,
  take: size,
});

export const windowOfPage = (page: number, size = PAGE_SIZE): Window => ({
  offset: (page - 1) * size,
  limit: size,
});

export function pageOf<Row>(all: readonly Row[], page: number): Page<Row> {
  const { offset, limit } = windowOfPage(page);
  return { rows: all.slice(offset, offset + limit), total: all.length };
}
