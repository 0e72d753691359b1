import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { IconSparkles } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { Sentences } from '~/app/ui/messages';
import type { Evidence } from '~/engine/model/version';
import { counted, formatCount, listed, quoted } from '~/engine/model/wording';

function describeProblem({ count, column, message, examples }: Evidence['problems'][number]): string {
  const where = column ? `${counted(count, 'cell')} in ${quoted(column)}` : counted(count, 'row');
  const shown = examples.filter(Boolean).map(quoted);
  return `${where}: ${message}${shown.length ? ` For example ${shown.join(', ')}.` : ''}`;
}

export function EvidenceView({
  onFix,
  isCorrection,
  evidence: { rows, totalRows, filtered, loaded, files, nodes, edges, events, vault, problems, warnings },
}: {
  evidence: Evidence;
  isCorrection: boolean;
  /** Asks the copilot to fix the cells that could not be read. */
  onFix?(): void;
}): ReactElement {
  const badges = (counts: Record<string, number>, color: string): ReactElement[] =>
    Object.entries(counts).map(([name, count]) => (
      <Badge key={name} color={color} size="lg" fz="xs" px={8}>
        {formatCount(count)} {name}
      </Badge>
    ));
  const addsSomething = Object.keys({ ...nodes, ...edges, ...events, ...vault }).length > 0;
  const corrected = isCorrection && !addsSomething ? loaded : 0;
  return (
    <Stack gap={6}>
      <Text className="wraps">
        {rows < totalRows
          ? `A sample, the first ${formatCount(rows)} of the ${formatCount(totalRows)} rows in`
          : `The ${counted(rows, 'row')} in`}{' '}
        {listed(files, 3)}
        {rows < totalRows && ','}{' '}
        {addsSomething || corrected
          ? 'would give:'
          : `would add nothing${isCorrection ? ': a correction acts on what is there already' : ''}.`}
      </Text>
      <Group gap={6}>
        {badges(nodes, 'indigo')}
        {badges(edges, 'gray')}
        {badges(events, 'teal')}
        {badges(vault, 'grape')}
        {corrected > 0 && badges({ [corrected === 1 ? 'correction' : 'corrections']: corrected }, 'orange')}
      </Group>
      {filtered > 0 && <Text>The filter leaves out {counted(filtered, 'record')}.</Text>}
      {problems.length === 0 && (
        <Text c="var(--mantine-color-green-light-color)">
          Every cell{rows < totalRows && ' of the sample'} was read and every reference found.
        </Text>
      )}
      {problems.length + warnings.length > 0 && (
        <Sentences items={[...problems.map(describeProblem), ...warnings]} shown={4} />
      )}
      {onFix && problems.some(({ code }) => code === 'bad_value') && (
        <Button
          variant="default"
          leftSection={<IconSparkles size={15} />}
          style={{ alignSelf: 'flex-start' }}
          onClick={onFix}
        >
          Fix unreadable cells
        </Button>
      )}
    </Stack>
  );
}
