import { MantineProvider } from '@mantine/core';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { EvidenceView } from '~/app/features/mappings/evidence';

const evidence = {
  files: ['fixes.csv'],
  rows: 3,
  totalRows: 3,
  filtered: 0,
  nodes: {},
  edges: {},
  events: {},
  vault: {},
  problems: [],
  warnings: [],
};

const idle = { code: 'no_match', column: 'id', message: 'It changes nothing.', count: 1, examples: ['A'] };

test.each([
  [false, 3, [], /would add nothing\./],
  [true, 3, [], /would give:.*3 corrections/],
  [true, 2, [idle], /would give:.*2 corrections.*1 cell in “id”/],
  [true, 0, [idle], /would add nothing: a correction acts on what is there already\..*1 cell in “id”/],
])(
  'a dry run that adds nothing, where correction is %s, %d rows take effect and the problems are %j, says %s',
  (isCorrection, loaded, problems, words) => {
    const view = createElement(EvidenceView, { evidence: { ...evidence, loaded, problems }, isCorrection });
    expect(renderToStaticMarkup(createElement(MantineProvider, {}, view))).toMatch(words);
  },
);
