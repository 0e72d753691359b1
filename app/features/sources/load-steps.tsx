import { Anchor, Badge } from '@mantine/core';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import { DataTable } from '~/app/ui/data-table';
import { Section } from '~/app/ui/page';
import { TABLE_KINDS } from '~/engine/model/version';
import { formatCount } from '~/engine/model/wording';
import type { LoadStep, StepState } from '~/services/sources/load-steps';
import { usePolling } from '../../ui/polling';
import { TABLE_PARAMETERS } from '../explore/links';
import { KIND_NAMES } from '../vault/kinds';

const STATES: Record<StepState, { label: string; color: string }> = {
  loaded: { label: 'Loaded', color: 'green' },
  behind: { label: 'Changed since', color: 'yellow' },
  new: { label: 'Not loaded', color: 'gray' },
  waiting: { label: 'Waiting', color: 'gray' },
  running: { label: 'Running', color: 'indigo' },
  failed: { label: 'Stopped', color: 'red' },
  invalid: { label: 'Invalid', color: 'red' },
  disabled: { label: 'Disabled', color: 'gray' },
};

function linkTo({ kind, table }: LoadStep): string {
  const inGraph = TABLE_KINDS.find((one) => one === kind);
  return inGraph
    ? `/explore?${new URLSearchParams({ [TABLE_PARAMETERS[inGraph]]: table })}`
    : `/vault?${new URLSearchParams({ table })}`;
}

export function LoadSteps({ steps }: { steps: LoadStep[] }): ReactElement {
  usePolling(steps.some(({ state }) => state === 'waiting' || state === 'running'));
  const hasSeveral = steps.some(({ mapping }) => mapping !== steps[0]?.mapping);
  return (
    <Section title="Load steps">
      <DataTable<LoadStep>
        label="Load steps"
        rows={steps}
        empty="No mapping loads this source yet."
        columns={[
          hasSeveral && { title: 'Mapping', cell: ({ mapping }) => mapping },
          {
            title: 'Table',
            cell: (step) =>
              step.rows === undefined ? (
                step.table
              ) : (
                <Anchor component={Link} to={linkTo(step)}>
                  {step.table}
                </Anchor>
              ),
          },
          { title: 'Kind', cell: ({ kind }) => KIND_NAMES[kind] },
          { title: 'State', cell: ({ state }) => <Badge color={STATES[state].color}>{STATES[state].label}</Badge> },
          {
            title: 'Rows, from all sources',
            isNumber: true,
            cell: ({ rows }) => rows !== undefined && formatCount(rows),
          },
        ]}
      />
    </Section>
  );
}
