import { Button, Group, Modal, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import type { CodeProblem } from '~/app/ui/code-editor';
import { CodeInput } from '~/app/ui/code-input';
import { notify, send, useWork } from '~/app/ui/commands';
import { Problem } from '~/app/ui/messages';
import { describeImporterProblem, parseImporter } from '~/engine/model/importer';
import { LIMITS } from '~/engine/model/limits';
import type { Preparer, PreparerKind } from '~/engine/model/preparer';
import { quoted } from '~/engine/model/wording';
import type { SavedPreparer } from '~/services/records/preparers';
import { NameSelect } from '../rules/rule-fields';
import { useSession } from '../shell/session';
import { VerifyTransformer } from './verify-transformer';

const STARTS: Record<PreparerKind, string> = {
  importer: '',
  transformer: 'function transform(record) {\n  return { ...record };\n}\n',
};

function findBadLines(text: string): CodeProblem[] {
  const lines = [...text.matchAll(/.*\n?/g)];
  return parseImporter(text).problems.map(({ line, message }) => {
    const { 0: written = '', index: from = 0 } = lines[line - 1] ?? {};
    return { from, to: from + written.trimEnd().length, message };
  });
}

interface PreparerDialogProps {
  kind: PreparerKind;
  saved?: SavedPreparer;
  entities: string[];
  importers: SavedPreparer[];
  onClose(): void;
}

export function PreparerDialog({ kind, saved, entities, importers, onClose }: PreparerDialogProps): ReactElement {
  const work = useWork({ inline: true });
  const canEdit = useSession().can('sources', 'write');
  const [opened] = useState<Preparer>(saved ?? { kind, name: '', description: '', text: STARTS[kind] });
  const [preparer, setPreparer] = useState(opened);
  const { name, description, entity = '', text } = preparer;
  const change = (fields: Partial<Preparer>): void => setPreparer((now) => ({ ...now, ...fields }));
  const badLines = kind === 'importer' ? parseImporter(text).problems.slice(0, 5).map(describeImporterProblem) : [];
  const save = (): unknown =>
    work.run(async () => {
      await send('savePreparer', { ...preparer, saved: saved && { id: saved.id, revision: saved.revision } });
      notify(`The ${kind} is saved.`);
      onClose();
    });
  return (
    <Modal
      opened
      title={saved ? `The ${kind} ${quoted(saved.name)}` : `New ${kind}`}
      size={kind === 'importer' ? 'lg' : 1100}
      onClose={onClose}
      closeOnClickOutside={false}
      closeOnEscape={preparer === opened}
    >
      <Stack gap="sm">
        <Group grow align="flex-start">
          <TextInput
            label="Name"
            data-autofocus
            readOnly={!canEdit}
            maxLength={LIMITS.nameLength}
            value={name}
            onChange={({ target }) => change({ name: target.value })}
          />
          {kind === 'importer' && (
            <NameSelect label="Entity" names={entities} value={entity} onChange={(next) => change({ entity: next })} />
          )}
        </Group>
        <TextInput
          label="Description"
          readOnly={!canEdit}
          value={description}
          onChange={({ target }) => change({ description: target.value })}
        />
        {kind === 'importer' ? (
          <CodeInput
            label="Rules"
            description="One rename a line, as: Staff No = employee_id. They all apply at once."
            height={240}
            isReadOnly={!canEdit}
            value={text}
            findProblems={findBadLines}
            error={badLines.join('\n')}
            onChange={(next) => change({ text: next })}
          />
        ) : (
          <SimpleGrid cols={canEdit ? 2 : 1}>
            <CodeInput
              label="JavaScript"
              description="transform(record) gets the fields as text, and returns the object that replaces them."
              language="javascript"
              height={360}
              isReadOnly={!canEdit}
              value={text}
              onChange={(next) => change({ text: next })}
            />
            {canEdit && <VerifyTransformer code={text} importers={importers} />}
          </SimpleGrid>
        )}
        <Problem title="Not saved" message={work.problem?.message} />
        <Group justify="flex-end" gap="xs">
          {saved && saved.files > 0 && (
            <Text size="xs" c="dimmed" me="auto">
              Stored files stay as they are until they are reprocessed.
            </Text>
          )}
          <Button variant="default" onClick={onClose}>
            {canEdit ? 'Cancel' : 'Close'}
          </Button>
          {canEdit && (
            <Button disabled={preparer === opened || badLines.length > 0} loading={work.isPending} onClick={save}>
              Save
            </Button>
          )}
        </Group>
      </Stack>
    </Modal>
  );
}
