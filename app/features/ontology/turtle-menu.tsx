import { Button, Menu, Text } from '@mantine/core';
import { useFileDialog } from '@mantine/hooks';
import { IconChevronDown } from '@tabler/icons-react';
import { type ReactElement, useState } from 'react';
import { useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { Sentences } from '~/app/ui/messages';
import { diffOntologies } from '~/engine/model/diff-ontology';
import { LIMITS } from '~/engine/model/limits';
import { clashesWith, mergeOntology } from '~/engine/model/merge-ontology';
import type { Ontology } from '~/engine/model/ontology';
import { Refusal } from '~/engine/model/refusal';
import { listed, quoted } from '~/engine/model/wording';
import type { ReadOntology } from '~/engine/turtle/read-turtle';

async function download(ontology: Ontology): Promise<void> {
  const { writeTurtle } = await import('~/engine/turtle/write-turtle');
  const href = URL.createObjectURL(new Blob([writeTurtle(ontology)], { type: 'text/turtle' }));
  Object.assign(document.createElement('a'), { href, download: 'ontology.ttl' }).click();
  URL.revokeObjectURL(href);
}

export function TurtleMenu({
  ontology,
  onImport,
}: {
  ontology: Ontology;
  onImport?(merged: Ontology): void;
}): ReactElement {
  const work = useWork({ reloads: false });
  const [found, setFound] = useState<ReadOntology & { name: string }>();
  const read = async (file: File): Promise<void> => {
    if (file.size > LIMITS.documentBytes) throw new Refusal(`An ontology is at most ${LIMITS.documentBytes / 1e6} MB.`);
    const { ontology: other, notes } = (await import('~/engine/turtle/read-turtle')).readTurtle(await file.text());
    const clashes = clashesWith(ontology, other).map(quoted);
    if (clashes.length) notes.push(`The file has another key, type or ends for ${listed(clashes)}. Yours stay.`);
    setFound({ name: file.name, ontology: mergeOntology(ontology, other), notes });
  };
  const picker = useFileDialog({
    multiple: false,
    resetOnOpen: true,
    onChange: (files) => files?.[0] && work.run(() => read(files[0] as File)),
  });
  const changes = found ? diffOntologies(ontology, found.ontology).map(({ text }) => text) : [];
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button variant="default" px="xs" loading={work.isPending} rightSection={<IconChevronDown size={14} />}>
            OWL
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {onImport && <Menu.Item onClick={picker.open}>Import Turtle…</Menu.Item>}
          <Menu.Item disabled={ontology.entities.length === 0} onClick={() => work.run(() => download(ontology))}>
            Export Turtle
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {found && (
        <Confirm
          title={`Import ${found.name}`}
          action="Add to the editor"
          size="lg"
          isBlocked={changes.length === 0}
          onCancel={() => setFound(undefined)}
          onConfirm={() => {
            onImport?.(found.ontology);
            setFound(undefined);
          }}
        >
          <Text c="dimmed">
            {changes.length
              ? 'It adds what the ontology lacks, and changes nothing that it has.'
              : 'The ontology has all of it already.'}
          </Text>
          <Sentences items={changes} shown={8} />
          <Sentences items={found.notes} />
        </Confirm>
      )}
    </>
  );
}
