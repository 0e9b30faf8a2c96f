// Runs in a task's page: starts the seeded episode and plays it with the task's chooser.
import { apps } from './apps.ts';
import { clicks } from './clicks.ts';
import { drags } from './drags.ts';
import { forms } from './forms.ts';
import { games } from './games.ts';
import { type Chooser, connect, type Family, finish, look, until } from './jev.ts';
import { suite } from './page.ts';
import { shapes } from './shapes.ts';
import { typing } from './typing.ts';
import { widgets } from './widgets.ts';

const choosers: Family = { ...apps, ...clicks, ...drags, ...forms, ...games, ...shapes, ...typing, ...widgets };

/** A task with no chooser of its own is a variant, and takes that of the longest name that it starts with. */
function chooserOf(task: string): Chooser {
  const chooser = choosers[task];
  if (!chooser && !task.includes('-')) throw new Error('there is no chooser for this task');
  return chooser ?? chooserOf(task.slice(0, task.lastIndexOf('-')));
}

addEventListener('load', async () => {
  const task = location.pathname.replace(/.*\/|\.html$/g, '');
  const seed = new URLSearchParams(location.search).get('seed') ?? '';
  await connect(`${task}-${seed}`);
  let why = '';
  try {
    suite.Math.seedrandom(seed);
    suite.core.EPISODE_MAX_TIME = 600_000;
    suite.core.startEpisodeReal();
    await look();
    await chooserOf(task)();
    await until(() => suite.WOB_DONE_GLOBAL);
  } catch (error) {
    why = String(error);
  }
  finish(suite.WOB_DONE_GLOBAL ? suite.WOB_RAW_REWARD_GLOBAL : 0, why);
});
