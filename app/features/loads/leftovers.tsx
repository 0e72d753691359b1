import { Button, Text } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import { notify, send, useWork } from '~/app/ui/commands';
import { Confirm } from '~/app/ui/confirm';
import { DataTable } from '~/app/ui/data-table';
import { formatTime } from '~/app/ui/format';
import { Section } from '~/app/ui/page';
import { counted, listed, quoted } from '~/engine/model/wording';
import type { Leftover } from '~/services/loads/leftovers';
import { useSession } from '../shell/session';

const extentOf = ({ rows, files, source }: Leftover): string =>
  `${counted(rows, 'record')} in ${counted(files, 'file')} of ${quoted(source)}`;

export function Leftovers({ leftovers }: { leftovers: Leftover[] }): ReactElement {
  const [doomed, setDoomed] = useState<Leftover>();
  const work = useWork({ inline: true });
  const remove = ({ id, name }: Leftover): unknown =>
    work.run(async () => {
      await send('removeLeftover', { id });
      notify(`The next load leaves out what ${quoted(name)} gave.`);
      setDoomed(undefined);
    });
  return (
    <Section title="Left by deleted mappings">
      <DataTable
        label="Left by deleted mappings"
        rows={leftovers}
        columns={[
          { title: 'Mapping', cell: ({ name }) => name },
          { title: 'Deleted', cell: ({ deletedAt }) => formatTime(deletedAt) },
          { title: 'Feeds', wraps: true, cell: ({ feeds }) => listed(feeds) },
          { title: 'From', wraps: true, cell: extentOf },
          useSession().actor.isAdmin && {
            title: 'Next load',
            isNumber: true,
            cell: (leftover) => (
              <Button variant="subtle" color="red" h={24} px={8} onClick={() => setDoomed(leftover)}>
                Remove
              </Button>
            ),
          },
        ]}
      />
      {doomed && (
        <Confirm
          title={`Remove what ${quoted(doomed.name)} left?`}
          action="Remove"
          isDestructive
          work={work}
          onConfirm={() => remove(doomed)}
          onCancel={() => setDoomed(undefined)}
        >
          <Text>
            Later loads leave out all that it read, with its history: {extentOf(doomed)}. The files stay, and so do the
            versions that were made before.
          </Text>
        </Confirm>
      )}
    </Section>
  );
}
