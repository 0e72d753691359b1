import { Alert, Badge, Group, Loader, NativeSelect, ScrollArea, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { notify, send, useCommand, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { DataTable } from '~/app/ui/data-table';
import { Problem } from '~/app/ui/messages';
import type { Mapping } from '~/engine/model/mapping';
import { findColumn } from '~/engine/model/names';
import { namesOf } from '~/engine/model/ontology';
import { counted, listed, percent, quoted } from '~/engine/model/wording';
import { LIKELY, SURE } from '~/engine/suggest/match/assign';
import type { ReportedCandidate, ReportedColumn } from '~/engine/suggest/report';
import { samplesOf } from './column-select';
import type { StepProps } from './step';

const VALUES_SHOWN = 4;
const WORTH_NAMING = 0.2;

function Why({ candidate }: { candidate: ReportedCandidate }): ReactElement {
  const { score, reason, values = [] } = candidate;
  const matched = values.flatMap(({ cell, value }) => (value === null ? [] : `${cell} → ${value}`));
  const unmatched = values.flatMap(({ cell, value }) => (value === null ? quoted(cell) : []));
  return (
    <Group gap="xs" wrap="nowrap" align="flex-start">
      <Badge color={score >= SURE ? 'green' : score >= LIKELY ? 'yellow' : 'gray'} w={52} px={0} flex="none">
        {percent(score)}
      </Badge>
      <div>
        <Text size="xs">{reason}</Text>
        {matched.length > 0 && (
          <Text size="xs" c="dimmed">
            Reads {listed(matched, VALUES_SHOWN)}.
          </Text>
        )}
        {unmatched.length > 0 && (
          <Text size="xs" c="dimmed">
            No value fits {listed(unmatched, VALUES_SHOWN)}.
          </Text>
        )}
      </div>
    </Group>
  );
}

export function AutomapDialog({
  draft,
  ontology,
  onMapped,
  onClose,
}: Pick<StepProps, 'draft' | 'ontology'> & { onMapped(mapping: Mapping): void; onClose(): void }): ReactElement {
  const [entity, setEntity] = useState<string>();
  const [changed, setChanged] = useState(new Map<string, string | null>());
  const { result, problem, isPending } = useCommand('suggestForDraft', { draft, entity });
  const work = useWork({ inline: true, reloads: false });
  const targetOf = ({ column, target }: ReportedColumn): string | null =>
    changed.has(column) ? (changed.get(column) ?? null) : target;
  const rows = result?.suggestions ?? [];
  const count = rows.filter(targetOf).length;

  const apply = (): unknown =>
    work.run(async () => {
      const choices = rows.map((row): [string, string | null] => [row.column, targetOf(row)]);
      const { mapping, skipped } = await send('automapDraft', { draft, entity, choices });
      onMapped(mapping);
      const left = skipped.length
        ? ` Map ${listed(skipped.map(quoted))} by hand: the place that you chose is taken, or needs a relation.`
        : '';
      notify(`Mapped ${counted(count - skipped.length, 'column')}.${left}`);
      onClose();
    });

  return (
    <Confirm
      title="Automap"
      action={`Map ${counted(count, 'column')}`}
      size={920}
      isBlocked={isPending || count === 0}
      work={work}
      onConfirm={apply}
      onCancel={onClose}
    >
      <Problem message={problem} />
      <Group gap="xs" align="flex-end" justify="space-between">
        <NativeSelect
          label="Each row is one"
          w={240}
          data={[...(result?.entity ? [] : [{ value: '', label: 'Choose an entity' }]), ...namesOf(ontology.entities)]}
          value={entity ?? result?.entity ?? ''}
          disabled={draft.mapping.nodes.length > 0}
          onChange={({ target }) => {
            setEntity(target.value || undefined);
            setChanged(new Map());
          }}
        />
        {isPending ? (
          <Loader size="sm" role="img" aria-label="Matching" />
        ) : (
          <Text c="dimmed" size="xs">
            Nothing is stored until you save.
          </Text>
        )}
      </Group>
      {result?.failure && (
        <Alert color="yellow" p="xs">
          {result.failure}
        </Alert>
      )}
      {result && (
        <ScrollArea.Autosize mah="58vh" type="auto">
          <DataTable
            label="Suggestions"
            rows={rows}
            keyOf={({ column }) => column}
            empty="Every column is mapped already."
            columns={[
              {
                title: 'Column',
                width: '26%',
                cell: ({ header, column }) => (
                  <>
                    <Text truncate maw={210} title={header}>
                      {header || column}
                    </Text>
                    <Text truncate maw={210} size="xs" c="dimmed">
                      {samplesOf(findColumn(draft.mapping.columns, column))}
                    </Text>
                  </>
                ),
              },
              {
                title: 'Property',
                width: '30%',
                cell: (row) => (
                  <NativeSelect
                    size="xs"
                    aria-label={`Property for ${row.header || row.column}`}
                    disabled={row.candidates.length === 0}
                    data={[{ value: '', label: 'Not mapped' }, ...row.candidates.map(({ target }) => target)]}
                    value={targetOf(row) ?? ''}
                    onChange={({ target }) => setChanged(new Map(changed).set(row.column, target.value || null))}
                  />
                ),
              },
              {
                title: 'Confidence and reason',
                wraps: true,
                cell: (row) => {
                  const chosen = row.candidates.find(({ target }) => target === targetOf(row));
                  const [best] = row.candidates;
                  if (chosen) return <Why candidate={chosen} />;
                  return (
                    <Text size="xs" c="dimmed">
                      {best && best.score >= WORTH_NAMING
                        ? `The nearest is ${best.target} (${percent(best.score)}).`
                        : 'The ontology has nothing like it.'}
                    </Text>
                  );
                },
              },
            ]}
          />
        </ScrollArea.Autosize>
      )}
    </Confirm>
  );
}
