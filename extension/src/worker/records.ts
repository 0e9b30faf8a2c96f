// Reads a task's tab as records.
import type { PageRecords, ReadRecords, Reply } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { observe } from './observe.ts';
import type { Run } from './run.ts';

export async function readRecords(run: Run, { scope, ref, limit }: ReadRecords): Promise<Omit<Reply, 'id'>> {
  const observation = await observe(run);
  const { url, title, documents = [] } = observation;
  if (observation.outside) throw new Fault('out_of_scope', `${url} is outside the task's scope`);
  if (observation.dialog) throw new Fault('unsupported', 'a dialog blocks the page; answer it first');

  const all: Required<PageRecords> = {
    url,
    title: title ?? '',
    records: [],
    headers: [],
    omitted: 0,
    limitations: [],
    incomplete: false,
  };
  // A frame inside what was read is read whole. Any other is only searched for the scope.
  const inside = new Set<string | undefined>();
  for (const { id, host, limitations = [] } of documents) {
    const frame = run.task.tab.frames.find((it) => it.id === id);
    const holdsPart = ref ? frame === run.frameOf(ref) : !host || scope;
    if (!frame || (!holdsPart && !inside.has(host))) continue;
    const room = limit ? limit - all.records.length : undefined;
    const read = await run.call(frame, 'records', { ...(inside.has(host) ? {} : { scope, ref }), limit: room });
    for (const embedded of read.frames) inside.add(embedded);
    for (const record of read.records) {
      if (record.table !== undefined) record.table += all.headers.length;
      all.records.push(record);
    }
    all.headers = all.headers.concat(read.headers);
    all.omitted += read.omitted;
    all.incomplete ||= read.incomplete;
    all.limitations = [...new Set([...all.limitations, ...limitations, ...read.limitations])];
  }
  if (scope && all.records.length === 0) {
    throw new Fault('bad_scope', `the scope ${JSON.stringify(scope)} matches nothing that can be read on ${url}`);
  }
  return { records: all };
}
