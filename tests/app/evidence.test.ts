import { MantineProvider } from '@mantine/core';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { EvidenceView } from '~/app/features/mappings/evidence';

const evidence = {
  files: ['fixes.csv'],
  rows: 1,
  totalRows: 1,
  filtered: 0,
  nodes: {},
  edges: {},
  events: {},
  vault: {},
  problems: [],
  warnings: [],
};

test.each([
  [false, 'would add nothing.'],
  [true, 'would add nothing: a correction acts on what is there already.'],
])('an empty dry run, where correction is %s, says that it %s', (isCorrection, words) => {
  const view = createElement(EvidenceView, { evidence, isCorrection });
  expect(renderToStaticMarkup(createElement(MantineProvider, {}, view))).toContain(words);
});
