import { Button, Group, NativeSelect, SimpleGrid, Stack } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { CodeInput } from '~/app/ui/code-input';
import { send, useWork } from '~/app/ui/commands';
import { DataTable } from '~/app/ui/data-table';
import { Problem } from '~/app/ui/messages';
import type { Verified } from '~/engine/intake/verify';
import type { SavedPreparer } from '~/services/records/preparers';

const SAMPLE = '{\n  "Full Name": " Ana Silva ",\n  "Age": 34\n}';

function Fields({ title, fields }: { title: string; fields: Verified['input'] }): ReactElement {
  return (
    <DataTable
      label={title}
      rows={fields}
      empty="No fields."
      columns={[
        { title, cell: ([name]) => name },
        { title: 'Text', wraps: true, cell: ([, text]) => text },
      ]}
    />
  );
}

export function VerifyTransformer({
  code,
  importers,
}: {
  code: string;
  importers: readonly SavedPreparer[];
}): ReactElement {
  const work = useWork({ inline: true, reloads: false });
  const [sample, setSample] = useState(SAMPLE);
  const [importerId, setImporterId] = useState('');
  const [checked, setChecked] = useState<Verified & { request: string }>();
  const request = { code, sample, importerId };
  const result = checked?.request === JSON.stringify(request) ? checked : undefined;
  return (
    <Stack gap="xs" component="section" aria-label="Verify">
      <CodeInput
        label="Sample record"
        description="One JSON object. It is converted as an import would: names normalised, values as trimmed text."
        language="javascript"
        height={130}
        value={sample}
        onChange={setSample}
      />
      <Group gap="xs">
        {importers.length > 0 && (
          <NativeSelect
            size="xs"
            aria-label="Importer to apply first"
            data={[
              { value: '', label: 'No importer first' },
              ...importers.map(({ id, name }) => ({ value: id, label: `After ${name}` })),
            ]}
            value={importerId}
            onChange={({ target }) => setImporterId(target.value)}
          />
        )}
        <Button
          variant="default"
          loading={work.isPending}
          onClick={() =>
            work.run(async () =>
              setChecked({ ...(await send('verifyTransformer', request)), request: JSON.stringify(request) }),
            )
          }
        >
          Verify
        </Button>
      </Group>
      <Problem message={work.problem?.message} />
      <Problem title="This record would be rejected" message={result?.failure} />
      {result && (
        <SimpleGrid cols={2} spacing="xs" style={{ alignItems: 'start' }}>
          <Fields title="It gets" fields={result.input} />
          {result.output && <Fields title="It gives" fields={result.output} />}
        </SimpleGrid>
      )}
    </Stack>
  );
}
